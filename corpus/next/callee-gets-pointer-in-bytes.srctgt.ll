; The callee can write the slot through the bytes.
; EXPECT: incorrect
declare void @g(b64)
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  %b = bitcast ptr %a to b64
  call void @g(b64 %b)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %b = bitcast ptr %a to b64
  call void @g(b64 %b)
  ret i8 1
}
