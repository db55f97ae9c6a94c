; EXPECT: incorrect
; A volatile write to a byte that is not yet initialised is UB under `initializes`.
define void @src(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 1)) %p) {
  store volatile i8 0, ptr %p
  ret void
}
