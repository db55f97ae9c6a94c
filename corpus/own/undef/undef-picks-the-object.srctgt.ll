; Where the two addresses are equal, the source may still load through either pointer.
@g = global i8 0

define i8 @src(ptr %p) {
  %s = select i1 undef, ptr %p, ptr @g
  %v = load i8, ptr %s
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
; EXPECT: correct
