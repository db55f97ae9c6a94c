; The two NaNs differ in their quiet bit.
; EXPECT: incorrect
define float @src() {
  ret float +snan(0x1)
}
define float @tgt() {
  ret float +nan(0x1)
}
