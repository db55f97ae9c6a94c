; If the pointer is not dereferenceable, the argument is poison. The source passes that on, and with noundef it is UB.
; EXPECT(dereferenceable=poison): incorrect
declare void @f(ptr)

define void @src(ptr noundef %p) {
  call void @f(ptr dereferenceable(4) %p)
  ret void
}

define void @tgt(ptr noundef %p) {
  call void @f(ptr noundef dereferenceable(4) %p)
  ret void
}
