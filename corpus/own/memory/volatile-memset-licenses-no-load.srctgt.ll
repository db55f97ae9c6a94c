; What a volatile access reaches need not be memory.
; EXPECT: unknown
define void @src(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i64 2, i1 true)
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i64 2, i1 true)
  %v = load i8, ptr %p
  ret void
}
