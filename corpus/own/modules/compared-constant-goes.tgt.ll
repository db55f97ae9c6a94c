@one = internal unnamed_addr constant i8 1
define ptr @f() {
  ret ptr @one
}
