; Only the first byte is read before it is written, so the second is still copied.
; EXPECT: incorrect
define void @src(ptr initializes((0, 1)) %p, ptr noalias %q) {
  call void @llvm.memcpy(ptr %q, ptr %p, i64 2, i1 false)
  store i8 0, ptr %p
  ret void
}
define void @tgt(ptr initializes((0, 1)) %p, ptr noalias %q) {
  store i16 poison, ptr %q, align 1
  store i8 0, ptr %p
  ret void
}
