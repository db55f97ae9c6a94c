; An empty slot may have any address, so the callee need not be able to tell.
declare void @f(ptr)
define void @src(ptr noundef dereferenceable(4) %p) {
  %a = alloca [0 x i8], align 1
  call void @f(ptr %a)
  ret void
}
define void @tgt(ptr noundef dereferenceable(4) %p) {
  call void @f(ptr %p)
  ret void
}
; EXPECT: unknown
