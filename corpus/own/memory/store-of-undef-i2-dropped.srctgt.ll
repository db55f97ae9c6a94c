; EXPECT: unknown
; The transform is correct, but the model takes the spare bits of the byte to be zero.
declare void @capture(ptr)
define void @src() {
  %a = alloca i8
  store i2 undef, ptr %a
  call void @capture(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca i8
  call void @capture(ptr %a)
  ret void
}
