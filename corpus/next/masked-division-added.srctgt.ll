; A lane that is off cannot trap.
; EXPECT: correct
define i8 @src(<2 x i8> %a) {
  %r = extractelement <2 x i8> %a, i32 0
  ret i8 %r
}
define i8 @tgt(<2 x i8> %a) {
  %q = call <2 x i8> @llvm.masked.udiv.v2i8(<2 x i8> %a, <2 x i8> <i8 1, i8 0>, <2 x i1> <i1 true, i1 false>)
  %r = extractelement <2 x i8> %q, i32 0
  ret i8 %r
}
