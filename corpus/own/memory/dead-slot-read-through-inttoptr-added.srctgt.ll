; The new load gives poison, which is not used.
; EXPECT: correct
define i32 @src() {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %z = ptrtoint ptr %a to i64
  %y = add i64 %z, 1
  %p = inttoptr i64 %y to ptr
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}
define i32 @tgt() {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %z = ptrtoint ptr %a to i64
  %y = add i64 %z, 1
  %p = inttoptr i64 %y to ptr
  call void @llvm.lifetime.end.p0(ptr %a)
  %w = load i8, ptr %p
  ret i32 0
}
