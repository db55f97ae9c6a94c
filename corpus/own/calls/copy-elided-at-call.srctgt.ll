; The callee only reads the bytes and captures nothing, not even the address, so it cannot tell the copy from the original.
; The true verdict is correct.
; EXPECT: unknown
declare i32 @checksum(ptr captures(none)) memory(argmem: read) nounwind willreturn
define i32 @src(ptr noundef align 8 %rec) {
  %copy = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %rec, i64 24, i1 false)
  %r = call i32 @checksum(ptr %copy)
  ret i32 %r
}
define i32 @tgt(ptr noundef align 8 %rec) {
  %r = call i32 @checksum(ptr %rec)
  ret i32 %r
}
