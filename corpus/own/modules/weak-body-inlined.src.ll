; EXPECT: incorrect
; The linker may replace a `weak` definition, so its body says nothing about the call.
define weak i8 @one() {
  ret i8 1
}

define i8 @f() {
  %r = call i8 @one()
  ret i8 %r
}
