; Nothing can call the function, so its body is no behaviour.
; The true verdict is not incorrect.
; EXPECT: unknown
define internal i32 @dead(i32 %x) {
  ret i32 %x
}
