; The caller may still take an inbounds offset from a pointer to a dead slot.
define void @src(ptr %p) {
  %a = alloca [8 x i8]
  %i = ptrtoint ptr %a to i64
  store ptr %a, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  %a = alloca [8 x i8]
  %i = ptrtoint ptr %a to i64
  %q = getelementptr i8, ptr null, i64 %i
  store ptr %q, ptr %p
  ret void
}
; EXPECT: incorrect
