; EXPECT: incorrect
; The caller reads the object that is returned.
declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}
