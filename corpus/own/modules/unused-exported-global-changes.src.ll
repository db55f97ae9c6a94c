; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Other modules read @g, whose value changes.
@g = constant i32 1
define void @f() {
  ret void
}
