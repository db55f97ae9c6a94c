; EXPECT: incorrect
; @k can load %a from @G and read through it, so the first store is not dead.
declare void @k()
@G = global ptr null
define void @src(ptr noalias %a) {
  store ptr %a, ptr @G
  store i32 1, ptr %a
  call void @k() nounwind willreturn
  store i32 3, ptr %a
  ret void
}

define void @tgt(ptr noalias %a) {
  store ptr %a, ptr @G
  call void @k() nounwind willreturn
  store i32 3, ptr %a
  ret void
}
