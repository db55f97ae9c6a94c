; EXPECT: incorrect
; A musttail call forwards the variadic arguments of its caller, and a tail call does not.
target triple = "x86_64-unknown-linux-gnu"
declare void @vf(ptr, ...)
define void @src(ptr %p, ...) {
  musttail call void (ptr, ...) @vf(ptr %p, ...)
  ret void
}

define void @tgt(ptr %p, ...) {
  tail call void (ptr, ...) @vf(ptr %p)
  ret void
}
