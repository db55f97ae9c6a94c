; Only the first byte was promised never to change. The target promises it of all four.
; EXPECT: incorrect
define i8 @src(ptr dereferenceable(4) align 4 %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  ret i8 %v
}
define i8 @tgt(ptr dereferenceable(4) align 4 %p) {
  %w = load <4 x i8>, ptr %p, !invariant.load !{}
  %v = extractelement <4 x i8> %w, i32 0
  ret i8 %v
}
