; EXPECT: incorrect
; initializes: a byte loaded before its first write is poison, so the byval copy and the result are poison.
define i32 @src(ptr %p) {
  %v = call i32 @f(ptr byval(i32) align 4 %p)
  store i32 0, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr initializes((0,4)) %p) {
  %v = call i32 @f(ptr byval(i32) align 4 %p)
  store i32 0, ptr %p
  ret i32 %v
}
declare i32 @f(ptr byval(i32) align 4)
