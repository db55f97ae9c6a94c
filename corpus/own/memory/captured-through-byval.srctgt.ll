; EXPECT: incorrect
; The callee finds %a in its copy and may keep it.
declare void @h(ptr)
define void @src(ptr %a) {
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @h(ptr byval(ptr) %b)
  ret void
}

define void @tgt(ptr captures(none) %a) {
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @h(ptr byval(ptr) %b)
  ret void
}
