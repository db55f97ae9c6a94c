; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; %p may point to constant memory, which `writable` makes UB.
declare void @g(ptr)
define void @src(ptr %p) {
  call void @g(ptr dereferenceable(4) %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr writable dereferenceable(4) %p)
  ret void
}
