; The source never returns, and the target does.
define i32 @f(i32 noundef %x) {
  %r = call i32 @f(i32 1)
  ret i32 %r
}
; EXPECT: incorrect
