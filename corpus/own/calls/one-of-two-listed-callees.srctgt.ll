; EXPECT: incorrect
; The callee may be @two.
declare i8 @one()
declare i8 @two()

define i8 @src(ptr %f) {
  %r = call i8 %f(), !callees !{ptr @one, ptr @two}
  ret i8 %r
}

define i8 @tgt(ptr %f) {
  %r = call i8 @one()
  ret i8 %r
}
