; It is valid: to find the slot, @f would have to break noalias.
; EXPECT: unknown
declare void @f()
define i32 @src(ptr noalias %q) {
  %p = alloca i32
  store ptr %p, ptr %q
  store i32 1, ptr %p, align 4
  call void @f()
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
define i32 @tgt(ptr noalias %q) {
  %p = alloca i32
  store ptr %p, ptr %q
  store i32 1, ptr %p, align 4
  call void @f()
  %v = load i32, ptr %p, align 4
  ret i32 1
}
