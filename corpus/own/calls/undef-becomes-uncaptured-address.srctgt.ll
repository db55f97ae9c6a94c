; The number refines undef, but returning it captures an address that callers take to be uncaptured.
; EXPECT: unknown

define i64 @src(ptr noundef captures(none) %p) {
  ret i64 undef
}

define i64 @tgt(ptr noundef captures(none) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
