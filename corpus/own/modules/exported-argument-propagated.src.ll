; EXPECT: incorrect
; Other modules can call @double with any argument, so its body may not rely on the call in @f.
define i8 @double(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @f() {
  %r = call i8 @double(i8 3)
  ret i8 %r
}
