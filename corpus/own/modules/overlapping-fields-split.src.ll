; The transform is wrong: the wide store reaches the second field.
; EXPECT: unknown
@g = internal global { i32, i32, i32 } { i32 1, i32 2, i32 3 }
define i32 @f(i32 %x) {
  %a = getelementptr i8, ptr @g, i64 4
  %old = load i32, ptr %a
  store i32 %x, ptr %a
  store i64 0, ptr @g
  %c = load i32, ptr getelementptr (i8, ptr @g, i64 8)
  %r = add i32 %old, %c
  ret i32 %r
}
