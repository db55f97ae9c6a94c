; The first four bytes are dead on return.
; EXPECT: correct
define void @src(ptr dead_on_return(4) %p) {
  store i64 0, ptr %p
  ret void
}
define void @tgt(ptr dead_on_return(4) %p) {
  %high = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %high
  ret void
}
