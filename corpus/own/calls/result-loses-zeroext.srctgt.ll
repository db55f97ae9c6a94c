; The callee may not extend what an indirect call no longer asks it to.
; EXPECT: incorrect
define i8 @src(ptr %f) {
  %r = call zeroext i8 %f()
  ret i8 %r
}
define i8 @tgt(ptr %f) {
  %r = call i8 %f()
  ret i8 %r
}
