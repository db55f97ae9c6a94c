; No byte converts to infinity.
; EXPECT: correct
define half @src(i8 %x) {
  %r = uitofp nsz nneg i8 %x to half
  ret half %r
}
define half @tgt(i8 %x) {
  %r = uitofp ninf i8 %x to half
  ret half %r
}
