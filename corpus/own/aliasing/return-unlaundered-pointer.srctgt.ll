; The caller's accesses through the result would join the group of its argument.
; EXPECT: unknown
define ptr @src(ptr %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %q
}
define ptr @tgt(ptr %p) {
  ret ptr %p
}
