; The source is defined only if %p is @g, where both arms are one address. There the target stores another value.
; EXPECT: incorrect
@g = global i8 0

define void @src(ptr dereferenceable(1) %p) {
  %q = select i1 undef, ptr @g, ptr %p
  store i8 1, ptr %q
  ret void
}

define void @tgt(ptr dereferenceable(1) %p) {
  store i8 2, ptr @g
  ret void
}
