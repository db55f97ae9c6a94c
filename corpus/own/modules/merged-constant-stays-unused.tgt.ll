@one = internal unnamed_addr constant i8 1
@other = internal unnamed_addr constant i8 1

define ptr @get() {
  ret ptr @one
}
