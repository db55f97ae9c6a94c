; Another thread may have changed what @ir reads.
; EXPECT: incorrect
@F = global i32 0
declare i32 @ir() memory(inaccessiblemem: read) nounwind willreturn nosync
define i32 @src() {
  %a = load atomic i32, ptr @F acquire, align 4
  %b = call i32 @ir()
  %r = mul i32 %a, %b
  ret i32 %r
}
define i32 @tgt() {
  %b = call i32 @ir()
  %a = load atomic i32, ptr @F acquire, align 4
  %r = mul i32 %a, %b
  ret i32 %r
}
