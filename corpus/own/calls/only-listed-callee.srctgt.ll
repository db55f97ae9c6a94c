; EXPECT: correct
; `!callees` makes any other callee UB.
declare i8 @one()
declare i8 @two()

define i8 @src(ptr %f) {
  %r = call i8 %f(), !callees !{ptr @one}
  ret i8 %r
}

define i8 @tgt(ptr %f) {
  %r = call i8 @one()
  ret i8 %r
}
