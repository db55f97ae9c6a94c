; The callee finds %p in its copy, and may keep it.
; EXPECT: incorrect

declare void @take(ptr byval(ptr))

define void @src(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @take(ptr byval(ptr) %s)
  ret void
}

define void @tgt(ptr captures(address) %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @take(ptr byval(ptr) %s)
  ret void
}
