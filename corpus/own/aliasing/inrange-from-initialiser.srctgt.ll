; The pointer that the target loads has a narrower range than the store needs. The true verdict is incorrect.
; EXPECT: unknown
@t=global [4 x i32] zeroinitializer
@k1=constant ptr getelementptr (i8,ptr @t,i64 4)
@k2=constant ptr getelementptr inrange(0,4) (i8,ptr @t,i64 4)
define i32 @src(ptr %p, ptr %q) {
  store i64 0,ptr getelementptr (i8,ptr @t,i64 4)
  ret i32 0
}
define i32 @tgt(ptr %p, ptr %q) {
  %a=load ptr,ptr @k2
  store i64 0,ptr %a
  ret i32 0
}
