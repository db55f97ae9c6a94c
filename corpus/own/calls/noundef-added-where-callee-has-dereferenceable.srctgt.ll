; If the pointer is not dereferenceable, the callee's attribute makes the argument poison. With noundef that is UB.
; EXPECT(dereferenceable=poison): incorrect
declare void @f(ptr dereferenceable(4))

define void @src(ptr noundef %p) {
  call void @f(ptr %p)
  ret void
}

define void @tgt(ptr noundef %p) {
  call void @f(ptr noundef %p)
  ret void
}
