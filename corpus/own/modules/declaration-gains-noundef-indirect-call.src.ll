; The target's callee requires a well-defined argument, and the indirect call may pass poison.
; EXPECT: incorrect
declare void @f(i32 )

define void @main_f(i32 %x) {
  %p = select i1 true, ptr @f, ptr @f
  call void %p(i32 %x)
  ret void
}
