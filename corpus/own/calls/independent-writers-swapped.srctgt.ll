; It is valid: the calls write different objects.
; EXPECT: unknown
@G = global i32 0
@H = global i32 0
declare void @w(ptr captures(none)) memory(argmem: write) nounwind willreturn nosync nofree
define void @src() {
  call void @w(ptr @G)
  call void @w(ptr @H)
  ret void
}
define void @tgt() {
  call void @w(ptr @H)
  call void @w(ptr @G)
  ret void
}
