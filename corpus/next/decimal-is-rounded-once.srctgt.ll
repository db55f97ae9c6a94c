; Rounding by way of a double would land on the midpoint, and then go down.
; EXPECT: correct
define float @src() {
  ret float 1.00000005960464477539062500001
}
define float @tgt() {
  ret float f0x3F800001
}
