; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The source recurses for ever with no effect, which `mustprogress` makes UB.
define void @f()  {
  call void @f()
  ret void
}
