; The source is poison for null, so the target may be anything there.
; EXPECT: correct
define ptr @src(ptr %any) {
  %p = addrspacecast nonnull ptr addrspace(1) null to ptr
  ret ptr %p
}
define ptr @tgt(ptr %any) {
  ret ptr %any
}
