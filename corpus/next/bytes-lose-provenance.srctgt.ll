; The caller may read a pointer out of the result.
; EXPECT: incorrect
define b64 @src(ptr noundef %p) {
  %b = bitcast ptr %p to b64
  ret b64 %b
}
define b64 @tgt(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %b = bitcast i64 %i to b64
  ret b64 %b
}
