; EXPECT: incorrect
; Another thread may initialise the byte before the fence ends.
@G = global ptr null

define i8 @src(ptr initializes((0,1)) %p) {
  store ptr %p, ptr @G
  fence seq_cst
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr initializes((0,1)) %p) {
  store ptr %p, ptr @G
  fence seq_cst
  ret i8 2
}
