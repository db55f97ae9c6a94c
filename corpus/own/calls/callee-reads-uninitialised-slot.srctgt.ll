; EXPECT: incorrect
; The callee may read the slot.
declare void @g(ptr)

define void @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i8
  call void @g(ptr %a)
  ret void
}
