; EXPECT: correct
; Both orders leave the loaded value in both places, whether or not %p is @g.
@g = global i8 0
define void @src(ptr %p) {
  %v = load i1, ptr %p
  store i1 %v, ptr %p
  store i1 %v, ptr @g
  ret void
}
define void @tgt(ptr %p) {
  %v = load i1, ptr %p
  store i1 %v, ptr @g
  store i1 %v, ptr %p
  ret void
}
