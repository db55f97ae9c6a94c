; The target stores one member of the set.
; EXPECT: correct
define void @src(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}
define void @tgt(ptr %p, i32 %x) {
  %f = freeze i32 %x
  store i32 %f, ptr %p
  ret void
}
