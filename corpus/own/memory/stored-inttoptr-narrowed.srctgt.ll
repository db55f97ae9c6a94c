; EXPECT: incorrect
; The source stores a pointer that can reach the object at %x. The target's is based on %q, which may be another object.
define void @src(ptr %p, ptr noundef %q, i64 noundef %x) {
  %y = ptrtoint ptr %q to i64
  %r = inttoptr i64 %x to ptr
  store ptr %r, ptr %p
  ret void
}

define void @tgt(ptr %p, ptr noundef %q, i64 noundef %x) {
  %y = ptrtoint ptr %q to i64
  %d = sub i64 %x, %y
  %r = getelementptr i8, ptr %q, i64 %d
  store ptr %r, ptr %p
  ret void
}
