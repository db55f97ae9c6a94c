; Recursion with no effect breaks mustprogress.
define i32 @f(i32 noundef %x) mustprogress {
  %r = call i32 @f(i32 1)
  ret i32 %r
}
; EXPECT: correct
