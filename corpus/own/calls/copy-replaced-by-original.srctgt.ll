; The callee may write through its argument, or compare it with a pointer that it holds.
declare void @use(ptr)

define void @src(ptr %p) {
  %copy = alloca i8
  %v = load i8, ptr %p
  store i8 %v, ptr %copy
  call void @use(ptr %copy)
  ret void
}

define void @tgt(ptr %p) {
  call void @use(ptr %p)
  ret void
}
; EXPECT: incorrect
