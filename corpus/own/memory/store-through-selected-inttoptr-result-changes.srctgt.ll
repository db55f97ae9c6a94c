; The store may be valid, and the target then returns an unrelated pointer.
; EXPECT: incorrect

define ptr @src(i64 noundef %x, i64 noundef %y, i1 noundef %c, ptr %o) {
  %p = inttoptr i64 %x to ptr
  %r = inttoptr i64 %y to ptr
  %q = select i1 %c, ptr %p, ptr %r
  store i8 0, ptr %q
  ret ptr %q
}

define ptr @tgt(i64 noundef %x, i64 noundef %y, i1 noundef %c, ptr %o) {
  %p = inttoptr i64 %x to ptr
  %r = inttoptr i64 %y to ptr
  %q = select i1 %c, ptr %p, ptr %r
  store i8 0, ptr %q
  ret ptr %o
}
