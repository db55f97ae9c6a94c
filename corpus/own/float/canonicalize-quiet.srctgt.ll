; Canonicalising changes no number and no quiet NaN.
define float @src(float nofpclass(snan) %x) {
  %r = call float @llvm.canonicalize(float %x)
  ret float %r
}

define float @tgt(float nofpclass(snan) %x) {
  ret float %x
}
; EXPECT: correct
