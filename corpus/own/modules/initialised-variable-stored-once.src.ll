; The transform is wrong: the first call gives 0.
; EXPECT: incorrect
@g = internal global i32 0
define i32 @f() {
  %old = load i32, ptr @g
  store i32 7, ptr @g
  ret i32 %old
}
