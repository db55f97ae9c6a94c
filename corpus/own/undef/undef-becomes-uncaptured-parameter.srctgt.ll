; The target stores a captures(none) parameter in a global. The source stores only undef, and captures nothing.
; EXPECT: incorrect
@g = global ptr null

define void @src(ptr noundef captures(none) %p) {
  store ptr undef, ptr @g
  ret void
}

define void @tgt(ptr noundef captures(none) %p) {
  store ptr %p, ptr @g
  ret void
}
