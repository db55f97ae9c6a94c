; The callee may write the location that the target leaves out. The true verdict is incorrect.
; EXPECT: unknown
declare void @g() memory(target_mem0: write)
define void @src() memory(inaccessiblemem: write, target_mem0: write) {
  call void @g()
  ret void
}
define void @tgt() memory(inaccessiblemem: write) {
  call void @g()
  ret void
}
