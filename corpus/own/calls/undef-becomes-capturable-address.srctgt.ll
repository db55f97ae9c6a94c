; The parameter allows its address to be captured.
; EXPECT: correct

define i64 @src(ptr noundef captures(address) %p) {
  ret i64 undef
}

define i64 @tgt(ptr noundef captures(address) %p) {
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}
