; The transform is wrong: the callee may return its argument.
; EXPECT: unknown
declare ptr @pass(ptr)
define ptr @src(ptr %p) {
  %r = call ptr @pass(ptr captures(ret: address, provenance) %p)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  %r = call ptr @pass(ptr captures(ret: provenance) %p)
  ret ptr %r
}
