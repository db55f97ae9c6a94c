; Bytes that have been an integer give a pointer with no provenance.
; EXPECT: incorrect
define i8 @src(ptr noundef %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr noundef %p) {
  %b = bitcast ptr %p to b64
  %i = bitcast b64 %b to i64
  %c = bitcast i64 %i to b64
  %q = bitcast b64 %c to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
