; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The callee can follow the pointer in its copy to %a, and a tail call may not access the allocas of its caller.
declare void @h(ptr)
define void @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @h(ptr byval(ptr) %b)
  ret void
}

define void @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  tail call void @h(ptr byval(ptr) %b)
  ret void
}
