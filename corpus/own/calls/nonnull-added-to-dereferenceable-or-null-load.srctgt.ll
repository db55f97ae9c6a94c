; If the loaded pointer is null, !nonnull makes it poison, and a poison result of a !dereferenceable_or_null load is
; UB.
; EXPECT: incorrect

define void @src(ptr %p) {
  %r = load ptr, ptr %p, !dereferenceable_or_null !{i64 4}
  ret void
}

define void @tgt(ptr %p) {
  %r = load ptr, ptr %p, !dereferenceable_or_null !{i64 4}, !nonnull !{}
  ret void
}
