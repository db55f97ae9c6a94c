; An exported table names another function.
; The true verdict is not correct.
; EXPECT: unknown
declare void @a()
declare void @b()
@vt = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @a to i64), i64 ptrtoint (ptr @vt to i64)) to i32)]
define i32 @f() { ret i32 0 }
