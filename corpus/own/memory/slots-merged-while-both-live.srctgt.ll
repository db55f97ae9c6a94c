; The caller can see that the two addresses are now equal.
define void @src(ptr noalias %p, ptr noalias %q) {
  %a = alloca i8
  %b = alloca i8
  store ptr %a, ptr %p
  store ptr %b, ptr %q
  ret void
}

define void @tgt(ptr noalias %p, ptr noalias %q) {
  %a = alloca i8
  store ptr %a, ptr %p
  store ptr %a, ptr %q
  ret void
}
; EXPECT: unknown
