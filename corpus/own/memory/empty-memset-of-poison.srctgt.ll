; EXPECT: incorrect
; A `memset` of no bytes does nothing, even on a poison pointer.
define void @src() {
  call void @llvm.memset(ptr poison, i8 0, i64 0, i1 false)
  ret void
}

define void @tgt() {
  unreachable
}
