; EXPECT: incorrect
; memory(...): errnomem "refers to accesses to the errno variable". The callee writes errno, which the target forbids.
declare void @f()

define void @src() {
  call void @f() memory(errnomem: write)
  ret void
}

define void @tgt() memory(readwrite, errnomem: none) {
  call void @f() memory(errnomem: write)
  ret void
}
