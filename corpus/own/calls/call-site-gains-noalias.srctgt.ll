; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g may write through one argument and read through the other, which `noalias` makes UB.
declare void @g(ptr, ptr)
define void @src(ptr %p) {
  call void @g(ptr %p, ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr noalias %p, ptr noalias %p)
  ret void
}
