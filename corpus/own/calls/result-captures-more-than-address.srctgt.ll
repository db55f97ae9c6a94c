; The result has the provenance of the parameter too.
; EXPECT: unknown
define ptr @src(ptr %p) {
  ret ptr %p
}
define ptr @tgt(ptr captures(ret: address) %p) {
  ret ptr %p
}
