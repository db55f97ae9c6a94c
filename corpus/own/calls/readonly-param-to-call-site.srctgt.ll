; EXPECT: unknown
; readonly forbids writes through %p on both sides. If a free is a write, both are UB; if it is not, neither is.
declare void @u(ptr)

define void @src(ptr readonly dereferenceable(4) %p) {
  call void @u(ptr %p)
  ret void
}

define void @tgt(ptr readonly dereferenceable(4) %p) {
  call void @u(ptr readonly %p)
  ret void
}
