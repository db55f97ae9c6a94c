; What becomes of the object after the call is out of sight.
; EXPECT: unknown
define ptr @src(ptr %p) {
  ret ptr %p
}
define nofreeobj ptr @tgt(ptr %p) {
  ret ptr %p
}
