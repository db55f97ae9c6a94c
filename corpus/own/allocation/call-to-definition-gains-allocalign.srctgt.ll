; The transform is wrong: the result need not be aligned.
; EXPECT: unknown
@g = global i8 0, align 1
define ptr @make(i64 %n) {
  ret ptr @g
}
define ptr @src() {
  %p = call ptr @make(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @make(i64 allocalign 8)
  ret ptr %p
}
