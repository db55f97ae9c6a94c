; `bitextract` is carried along, and has no meaning here.
; EXPECT: unknown
define i8 @src(b16 %b) {
  %w = bitinsert b16 %b, i8 1, i32 0
  %r = bitextract i8, b16 %w, i32 0
  ret i8 %r
}
define i8 @tgt(b16 %b) {
  ret i8 1
}
