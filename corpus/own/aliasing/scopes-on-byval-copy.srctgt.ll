; Making the copy is an access of the call's, so the scopes rule out that it reads the store.
; EXPECT: correct
declare i32 @bv(ptr byval(i32)) memory(argmem:read) nounwind willreturn
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !23
  %v=call i32 @bv(ptr byval(i32) %q), !noalias !23
  store i32 2, ptr %p, !alias.scope !23
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  %v=call i32 @bv(ptr byval(i32) %q), !noalias !23
  store i32 2, ptr %p, !alias.scope !23
  ret i32 %v
}
!20=distinct !{!20}
!21=distinct !{!21,!20}
!23=!{!21}
