; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Other modules can no longer call @f.
define i32 @f() {
  ret i32 1
}
