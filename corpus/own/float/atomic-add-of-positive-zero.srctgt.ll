; Adding 0.0 changes -0.0.
define float @src(float %x) {
  %p = alloca float
  store float %x, ptr %p
  %old = atomicrmw fadd ptr %p, float 0.0 monotonic
  %r = load float, ptr %p
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
; EXPECT: incorrect
