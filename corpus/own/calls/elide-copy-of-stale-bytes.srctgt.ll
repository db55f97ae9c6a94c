; The original changes after the copy is made.
; EXPECT: incorrect
declare i32 @use(ptr captures(none)) memory(argmem: read)
define i32 @src(ptr noundef align 8 %record) {
  %copy = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %record, i64 24, i1 false)
  store i32 0, ptr %record
  %r = call i32 @use(ptr %copy)
  ret i32 %r
}
define i32 @tgt(ptr noundef align 8 %record) {
  store i32 0, ptr %record
  %r = call i32 @use(ptr %record)
  ret i32 %r
}
