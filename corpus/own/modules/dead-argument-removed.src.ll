; EXPECT: correct
; @first is internal and ignores its second parameter, so its signature may change.
define internal i8 @first(i8 %x, i8 %unused) {
  ret i8 %x
}

define i8 @f(i8 %x) {
  %r = call i8 @first(i8 %x, i8 0)
  ret i8 %r
}
