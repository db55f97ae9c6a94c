; A call and its callee must both have an ABI attribute.
; EXPECT: unknown
declare void @use(i8 signext)
define void @src(i8 %x) {
  call void @use(i8 signext %x)
  ret void
}
define void @tgt(i8 %x) {
  call void @use(i8 %x)
  ret void
}
