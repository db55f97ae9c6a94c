; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g may run for ever with no effect.
declare void @g()
define void @src() {
  call void @g()
  ret void
}

define void @tgt() {
  call void @g() mustprogress
  ret void
}
