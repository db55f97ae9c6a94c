; Nothing is known of the type.
; EXPECT: unsupported
define e4m3 @src(e4m3 %x) {
  ret e4m3 %x
}
define e4m3 @tgt(e4m3 %x) {
  ret e4m3 %x
}
