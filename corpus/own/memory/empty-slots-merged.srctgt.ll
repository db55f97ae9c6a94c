; Two empty slots may have one address, and only the address outlives the function.
define void @src(ptr noalias %p, ptr noalias %q) {
  %a = alloca [0 x i8]
  %b = alloca [0 x i8]
  store ptr %a, ptr %p
  store ptr %b, ptr %q
  ret void
}

define void @tgt(ptr noalias %p, ptr noalias %q) {
  %a = alloca [0 x i8]
  store ptr %a, ptr %p
  store ptr %a, ptr %q
  ret void
}
; EXPECT: correct
