; The call may not be copied, though no run can tell.
; EXPECT: unknown
declare void @barrier() noduplicate
define void @src(i1 noundef %c) {
  call void @barrier()
  ret void
}
define void @tgt(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @barrier()
  ret void
b:
  call void @barrier()
  ret void
}
