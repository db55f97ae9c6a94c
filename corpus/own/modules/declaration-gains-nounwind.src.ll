; EXPECT: incorrect
; Nothing in the module shows that @g does not unwind.
declare void @g()

define void @f() {
  call void @g()
  ret void
}
