; Freezing a well-defined pointer leaves it as it is, so the target returns its argument where the source returns 0.
; EXPECT: incorrect

define i64 @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = freeze ptr %p
  %i = ptrtoint ptr %q to i64
  ret i64 0
}

define i64 @tgt(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = freeze ptr %p
  %i = ptrtoint ptr %q to i64
  ret i64 %i
}
