; `tail` bars only the slots of the function that makes the call.
; EXPECT: incorrect
define void @clear(ptr %p) {
  tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  ret void
}
define i8 @src() {
  %a = alloca i8
  call void @clear(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  call void @clear(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}
