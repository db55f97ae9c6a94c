; EXPECT: incorrect
; The callee can load %a from the slot and read through it, so the first store is not dead.
declare void @h(ptr)
define void @src(ptr noalias %a) {
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  call void @h(ptr %b) nounwind willreturn
  store i32 3, ptr %a
  ret void
}

define void @tgt(ptr noalias %a) {
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @h(ptr %b) nounwind willreturn
  store i32 3, ptr %a
  ret void
}
