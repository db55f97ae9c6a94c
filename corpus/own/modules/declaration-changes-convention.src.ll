; The target calls a fastcc function with the C convention, which is UB.
; EXPECT: incorrect
declare  void @f()

define void @main_f() {
  call void @f()
  ret void
}
