; EXPECT: unknown
; memory(read): "Writing to the location is immediate undefined behavior". @src has no memory of its own, so a callee
; that writes is UB there too.
declare void @f()

define void @src() memory(read) {
  call void @f() nounwind willreturn nosync nofree
  ret void
}

define void @tgt() memory(read) {
  call void @f() nounwind willreturn nosync nofree memory(read)
  ret void
}
