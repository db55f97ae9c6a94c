; The metadata says that the byte can be read.
; EXPECT: correct
define void @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr, !dereferenceable !{i64 2}
  ret void
}
define void @tgt(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr, !dereferenceable !{i64 2}
  %v = load i8, ptr %p
  ret void
}
