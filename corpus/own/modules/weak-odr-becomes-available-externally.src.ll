; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; An available_externally definition is never emitted, so other modules lose the symbol.
define weak_odr i32 @g() {
  ret i32 2
}
