; The transform is incorrect, but the model cannot show that. Only a dead operation of the source may be contracted.
define float @src(i32 noundef %i, float noundef %y) {
  %o = or i32 %i, 5
  %n = and i32 %i, 5
  %s = add i32 %o, %n
  %x = bitcast i32 %s to float
  %d = fmul contract float %y, %y
  %a = fmul float %x, %y
  %b = fadd float %a, %y
  ret float %b
}
define float @tgt(i32 noundef %i, float noundef %y) {
  %s = add i32 %i, 5
  %x = bitcast i32 %s to float
  %a = fmul contract float %x, %y
  %b = fadd contract float %a, %y
  ret float %b
}
; EXPECT: unknown
