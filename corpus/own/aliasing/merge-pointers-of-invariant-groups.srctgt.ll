; LLVM merges equal computations of a pointer and keeps the metadata, so this is not refuted.
; EXPECT: unknown
define i32 @src(ptr %p, ptr %q) {
  %a=getelementptr i8, ptr %p,i64 4
  %b=getelementptr i8, ptr %p,i64 4
  store i32 1, ptr %a, !invariant.group !0
  store i32 2, ptr %b, !invariant.group !0
  ret i32 0
}
define i32 @tgt(ptr %p, ptr %q) {
  %a=getelementptr i8, ptr %p,i64 4
  store i32 1, ptr %a, !invariant.group !0
  store i32 2, ptr %a, !invariant.group !0
  ret i32 0
}
!0=!{}
