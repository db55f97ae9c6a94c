; An access outside the inrange bounds is UB, so the target is UB for %i = 1.
; EXPECT: incorrect
@t = global [4 x i32] zeroinitializer
define i32 @src(i64 %i) {
  %p = getelementptr i32, ptr getelementptr (i8, ptr @t, i64 4), i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(i64 %i) {
  %p = getelementptr i32, ptr getelementptr inrange(0, 4) (i8, ptr @t, i64 4), i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
