; A whole pointer comes back from bytes.
; EXPECT: correct
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr %p) {
  %b = bitcast ptr %p to b64
  %q = bitcast b64 %b to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
