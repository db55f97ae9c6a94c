; A variable with two values becomes a bit.
; EXPECT: correct
@g = internal global i32 5
define i32 @f(i1 noundef %c) {
  %old = load i32, ptr @g
  br i1 %c, label %set, label %clear
set:
  store i32 9, ptr @g
  ret i32 %old
clear:
  store i32 5, ptr @g
  ret i32 %old
}
