; The target allows fewer accesses. The true verdict is incorrect.
; EXPECT: unknown
@t = global [4 x i32] zeroinitializer
define ptr @src() {
  ret ptr getelementptr inrange(-4, 8) (i8, ptr @t, i64 4)
}
define ptr @tgt() {
  ret ptr getelementptr inrange(0, 8) (i8, ptr @t, i64 4)
}
