; Other modules can find the variable through a pointer.
@keep = global ptr @g
@g = internal global i8 0

define void @f(i8 %x) {
  store i8 %x, ptr @g
  ret void
}
; EXPECT: unknown
