; EXPECT: incorrect
; `!invariant.load` promises one value wherever the location is dereferenceable, and the caller may write it later.
define i32 @src(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  %r = load i32, ptr %p, !invariant.load !0
  ret i32 %r
}
!0 = !{}
