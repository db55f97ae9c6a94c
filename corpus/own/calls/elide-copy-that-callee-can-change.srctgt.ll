; The callee may write the original by another way, and then read its argument.
; EXPECT: incorrect
declare i32 @use(ptr readonly captures(none))
define i32 @src(ptr noundef align 8 %record) {
  %copy = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %record, i64 24, i1 false)
  %r = call i32 @use(ptr %copy)
  ret i32 %r
}
define i32 @tgt(ptr noundef align 8 %record) {
  %r = call i32 @use(ptr %record)
  ret i32 %r
}
