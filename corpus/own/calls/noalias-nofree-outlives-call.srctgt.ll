; A free would break `nofree` or bypass `noalias`.
; EXPECT: unknown
declare void @use(ptr)
define void @src(ptr noalias nofree %p) {
  %v = load i8, ptr %p
  call void @use(ptr %p) nosync
  ret void
}
define void @tgt(ptr noalias nofree %p) {
  %v = load i8, ptr %p
  call void @use(ptr %p) nosync
  %w = load i8, ptr %p
  ret void
}
