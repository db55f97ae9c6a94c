; EXPECT: incorrect
; The callee can follow the pointer in its copy and read %a, which holds 1 in the source and 2 in the target.
declare void @h(ptr)
define void @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  call void @h(ptr byval(ptr) %b)
  ret void
}

define void @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 2, ptr %a
  call void @h(ptr byval(ptr) %b)
  ret void
}
