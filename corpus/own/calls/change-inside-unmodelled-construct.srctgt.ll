; The target calls another function.
; The true verdict is not correct.
; EXPECT: unsupported
declare void @good()
declare void @bad()
define void @src() {
  call void dso_local_equivalent @good()
  ret void
}
define void @tgt() {
  call void dso_local_equivalent @bad()
  ret void
}
