@g = internal global i1 false
define i32 @f(i1 noundef %c) {
  %bit = load i1, ptr @g
  %old = select i1 %bit, i32 9, i32 5
  br i1 %c, label %set, label %clear
set:
  store i1 true, ptr @g
  ret i32 %old
clear:
  store i1 false, ptr @g
  ret i32 %old
}
