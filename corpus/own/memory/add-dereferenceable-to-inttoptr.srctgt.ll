; Nothing need be at that address.
; EXPECT: incorrect
define ptr @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  ret ptr %p
}
define ptr @tgt(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr, !dereferenceable !{i64 2}
  ret ptr %p
}
