; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @addr may return ptrtoint of %a, which captures it.
declare i64 @addr(ptr) memory(none) willreturn nounwind
define i64 @src(ptr %a) {
  %i = call i64 @addr(ptr %a)
  ret i64 %i
}

define i64 @tgt(ptr captures(none) %a) {
  %i = call i64 @addr(ptr %a)
  ret i64 %i
}
