; EXPECT: correct
; A volatile first write is undefined, so the source allows anything.
define i8 @src(ptr initializes((0,1)) %p) {
  store volatile i8 1, ptr %p
  ret i8 1
}

define i8 @tgt(ptr initializes((0,1)) %p) {
  store volatile i8 1, ptr %p
  ret i8 2
}
