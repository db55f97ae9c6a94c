; The stored copy of the pointer may not be used for an access.
; EXPECT: unknown
@g = global ptr null
define i32 @src(ptr %p) {
  store ptr %p, ptr @g, !captures !{!"address"}
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store ptr %p, ptr @g, !captures !{!"address"}
  %q = load ptr, ptr @g
  %v = load i32, ptr %q
  ret i32 %v
}
