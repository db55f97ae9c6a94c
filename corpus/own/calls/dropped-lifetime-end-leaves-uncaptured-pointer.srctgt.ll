; The source loads poison from a slot whose lifetime has ended. The target loads a captures(none) parameter and leaves
; it in the caller's memory.
; EXPECT: incorrect
declare void @g(ptr)

define void @src(ptr captures(none) %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a) memory(none)
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load ptr, ptr %a
  store ptr %v, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a) memory(none)
  %v = load ptr, ptr %a
  store ptr %v, ptr %q
  ret void
}
