; The callee cannot read what the store through %q writes, since %p is `noalias`.
; The true verdict is correct.
; EXPECT: unknown
declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn

define i8 @src(ptr noalias %p, ptr %q) {
  store i8 0, ptr %q
  %v = call i8 @peek(ptr %p)
  store i8 1, ptr %q
  ret i8 %v
}

define i8 @tgt(ptr noalias %p, ptr %q) {
  %v = call i8 @peek(ptr %p)
  store i8 1, ptr %q
  ret i8 %v
}
