; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The target adds `reassoc` to an addition that the source makes exactly when %c is false.
define float @src(i1 noundef %c, float noundef %a, float noundef %b) {
entry:
  br i1 %c, label %x, label %y
x:
  %r = fadd reassoc float %a, %b
  ret float %r
y:
  %s = fadd float %a, %b
  ret float %s
}

define float @tgt(i1 noundef %c, float noundef %a, float noundef %b) {
entry:
  br i1 %c, label %x, label %y
x:
  %r = fadd reassoc float %a, %b
  ret float %r
y:
  %s = fadd reassoc float %a, %b
  ret float %s
}
