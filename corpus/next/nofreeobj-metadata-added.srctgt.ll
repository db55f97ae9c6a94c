; It is a promise, which the target may not add.
; EXPECT: unknown
define ptr @src(i64 %x) {
  %p = inttoptr i64 %x to ptr
  ret ptr %p
}
define ptr @tgt(i64 %x) {
  %p = inttoptr i64 %x to ptr, !nofreeobj !{}
  ret ptr %p
}
