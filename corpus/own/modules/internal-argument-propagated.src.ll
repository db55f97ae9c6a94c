; EXPECT: correct
; The only caller of @double passes 3, so its body may rely on that.
define internal i8 @double(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @f() {
  %r = call i8 @double(i8 3)
  ret i8 %r
}
