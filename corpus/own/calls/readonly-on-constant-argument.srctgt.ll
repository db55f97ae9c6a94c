; EXPECT: unknown
; A constant global "will never be modified", so a callee that writes through @k is UB in the source too.
@k = constant i32 7
declare void @u(ptr)

define void @src() {
  call void @u(ptr @k)
  ret void
}

define void @tgt() {
  call void @u(ptr readonly @k)
  ret void
}
