; The callee may rely on the alignment of the copy.
; EXPECT: incorrect
declare i32 @use(ptr captures(none)) memory(argmem: read)
define i32 @src(ptr noundef %record) {
  %copy = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr %record, i64 24, i1 false)
  %r = call i32 @use(ptr %copy)
  ret i32 %r
}
define i32 @tgt(ptr noundef %record) {
  %r = call i32 @use(ptr %record)
  ret i32 %r
}
