; If the result is not aligned, align makes it poison, and dereferenceable implies noundef. The source has no UB
; there.
; EXPECT: incorrect
declare ptr @f()

define void @src() {
  %r = call dereferenceable(4)  ptr @f()
  ret void
}

define void @tgt() {
  %r = call dereferenceable(4) align 4 ptr @f()
  ret void
}
