; LangRef does not say whether freeing the object through %q breaks `noalias`.
; EXPECT: unknown
declare void @free(ptr)
define i32 @src(ptr noalias %p, ptr %q) {
  %v = load i32, ptr %p
  call void @free(ptr %q)
  ret i32 %v
}
define i32 @tgt(ptr noalias %p, ptr %q) {
  call void @free(ptr %q)
  %v = load i32, ptr %p
  ret i32 %v
}
