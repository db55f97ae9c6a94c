define i32 @same(i32 %x) {
  %r = call i32 @part(i32 %x)
  ret i32 %r
}

define internal i32 @part(i32 inreg %x) {
  ret i32 %x
}
