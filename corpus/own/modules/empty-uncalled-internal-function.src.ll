; Nothing can call the function, so its body is no behaviour.
; EXPECT: correct
define internal i32 @dead(i32 %x) {
  ret i32 %x
}
