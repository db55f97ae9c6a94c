; If the result is null, nonnull makes it poison, and dereferenceable_or_null implies noundef.
; EXPECT: incorrect
declare ptr @f()

define void @src() {
  %r = call dereferenceable_or_null(4)  ptr @f()
  ret void
}

define void @tgt() {
  %r = call dereferenceable_or_null(4) nonnull ptr @f()
  ret void
}
