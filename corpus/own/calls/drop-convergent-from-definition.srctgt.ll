; Callers may add control dependence to a call that is not convergent, which changes the threads that reach the barrier.
; The true verdict is not correct.
; EXPECT: unknown
declare void @barrier() convergent
define void @src() convergent {
  call void @barrier()
  ret void
}
define void @tgt() {
  call void @barrier()
  ret void
}
