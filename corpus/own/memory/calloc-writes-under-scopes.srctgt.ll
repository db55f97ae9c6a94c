; The allocator writes the bytes that the scope is said to be free of.
; EXPECT: incorrect
target triple="x86_64-unknown-linux-gnu"
declare ptr @calloc(i64,i64)
define i32 @src(ptr %p,ptr %q,i32 %x,i1 %c) {
  %a=call ptr @calloc(i64 1,i64 4)
  %v=load i32, ptr %a, !alias.scope !23
  ret i32 %v
}
define i32 @tgt(ptr %p,ptr %q,i32 %x,i1 %c) {
  %a=call ptr @calloc(i64 1,i64 4) , !noalias !23
  %v=load i32, ptr %a, !alias.scope !23
  ret i32 %v
}
!20=distinct !{!20}
!21=distinct !{!21,!20}
!22=distinct !{!22,!20}
!23=!{!21}
