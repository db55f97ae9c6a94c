; The transform is wrong: the result need not be aligned.
; EXPECT: unknown
@g = global i8 0
define ptr @src(i64 %n) {
  ret ptr @g
}
define ptr @tgt(i64 allocalign %n) {
  ret ptr @g
}
