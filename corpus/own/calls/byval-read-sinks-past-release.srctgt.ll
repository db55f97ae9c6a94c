; EXPECT: unknown
; Memory model: after the release another thread may write *%p, so the target's byval copy races and reads undef.
define i32 @src(ptr %p) {
  %v = call i32 @f(ptr byval(i32) align 4 %p)
  fence release
  store atomic i8 1, ptr @F monotonic, align 1
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  fence release
  store atomic i8 1, ptr @F monotonic, align 1
  %v = call i32 @f(ptr byval(i32) align 4 %p)
  ret i32 %v
}
declare i32 @f(ptr byval(i32) align 4) memory(argmem: read) nounwind willreturn
@F = global i8 0
