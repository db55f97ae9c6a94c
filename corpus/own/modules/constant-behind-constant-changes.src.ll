; EXPECT: incorrect
; The caller reaches @q through @p, and reads 1 in the source and 2 in the target.
@q = private constant i32 1
@p = private constant ptr @q
define ptr @f() {
  ret ptr @p
}
