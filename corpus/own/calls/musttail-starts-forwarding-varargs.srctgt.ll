; EXPECT: incorrect
; The musttail call forwards the variadic arguments of its caller, and the plain call does not.
declare void @vf(ptr, ...)
define void @src(ptr %p, ...) {
  call void (ptr, ...) @vf(ptr %p)
  ret void
}

define void @tgt(ptr %p, ...) {
  musttail call void (ptr, ...) @vf(ptr %p, ...)
  ret void
}
