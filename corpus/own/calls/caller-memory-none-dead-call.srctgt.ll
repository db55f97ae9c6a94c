; EXPECT: unknown
; memory(none): "No reads or writes to the location are observed outside the function". The call returns and can have
; no effect.
declare void @f()

define void @src() memory(none) {
  call void @f() nounwind willreturn
  ret void
}

define void @tgt() memory(none) {
  ret void
}
