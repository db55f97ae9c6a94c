; One field is never read, one is never written, and the third becomes a variable of its own.
; EXPECT: correct
@g = internal global { i32, i32, i32 } { i32 1, i32 2, i32 3 }
define i32 @f(i32 %x) {
  %a = getelementptr i8, ptr @g, i64 4
  %old = load i32, ptr %a
  store i32 %x, ptr %a
  store i32 %x, ptr @g
  %c = load i32, ptr getelementptr (i8, ptr @g, i64 8)
  %r = add i32 %old, %c
  ret i32 %r
}
