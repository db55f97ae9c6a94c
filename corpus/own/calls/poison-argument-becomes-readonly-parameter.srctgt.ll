; A callee that wrote through its argument would be UB in the source, so the target refines it.
; EXPECT: correct

declare void @f(ptr)

define void @src(ptr noundef readonly %p) {
  call void @f(ptr poison)
  ret void
}

define void @tgt(ptr noundef readonly %p) {
  call void @f(ptr %p)
  ret void
}
