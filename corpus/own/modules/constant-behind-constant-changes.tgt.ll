@q = private constant i32 2
@p = private constant ptr @q
define ptr @f() {
  ret ptr @p
}
