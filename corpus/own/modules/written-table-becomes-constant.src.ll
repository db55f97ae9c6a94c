; The store would be UB.
; EXPECT: incorrect
@t = internal global [2 x i32] [i32 1, i32 2]
define i32 @f(i64 noundef %i) {
  %p = getelementptr [2 x i32], ptr @t, i64 0, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
define void @g() {
  store i32 3, ptr @t
  ret void
}
