; Only a string itself is sure to be found at its start.
; EXPECT: unknown
declare ptr @strstr(ptr, ptr)
define ptr @src(ptr %p, ptr %q) {
  %r = call ptr @strstr(ptr %p, ptr %q)
  ret ptr %r
}
define ptr @tgt(ptr %p, ptr %q) {
  %r = call ptr @strstr(ptr %p, ptr %q)
  ret ptr %p
}
