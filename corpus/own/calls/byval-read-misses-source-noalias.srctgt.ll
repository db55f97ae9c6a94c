; EXPECT: correct
; noalias: the counterexample has %p == @F, where the source is UB (read through %p, written through @F).
define i32 @src(ptr noalias %p) {
  %v = call i32 @f(ptr byval(i32) align 4 %p)
  store atomic i32 1, ptr @F release, align 4
  ret i32 %v
}

define i32 @tgt(ptr noalias %p) {
  store atomic i32 1, ptr @F release, align 4
  %v = call i32 @f(ptr byval(i32) align 4 %p)
  ret i32 %v
}
declare i32 @f(ptr byval(i32) align 4) memory(argmem: read) nounwind willreturn
@F = global i32 0
