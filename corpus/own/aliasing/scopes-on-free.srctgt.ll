; Freeing is a write, which the new metadata rules out.
; EXPECT: incorrect
declare void @free(ptr)
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !23
  call void @free(ptr %p)
  ret i32 0
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !23
  call void @free(ptr %p), !noalias !23
  ret i32 0
}
!20=distinct !{!20}
!21=distinct !{!21,!20}
!23=!{!21}
