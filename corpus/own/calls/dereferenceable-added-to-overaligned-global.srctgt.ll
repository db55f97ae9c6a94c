; If the variable is not aligned to 64, the argument is poison. The source passes that on, and with dereferenceable
; it is UB.
; EXPECT: incorrect
declare void @f(ptr)
@g = global i32 0, align 4

define void @src() {
  call void @f(ptr align 64  @g)
  ret void
}

define void @tgt() {
  call void @f(ptr align 64 dereferenceable(4) @g)
  ret void
}
