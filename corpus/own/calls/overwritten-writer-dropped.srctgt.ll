; It is valid: all that the call writes is overwritten.
; EXPECT: unknown
@G = global i32 0
declare void @w(ptr captures(none)) memory(argmem: write) nounwind willreturn nosync nofree
define void @src() {
  call void @w(ptr @G)
  store i32 0, ptr @G
  ret void
}
define void @tgt() {
  store i32 0, ptr @G
  ret void
}
