; EXPECT: incorrect
; The source picks %f before the volatile store shows it, and the device echoes it, so the source is defined and returns 0.
define i8 @src(ptr noundef %p) {
  %f = freeze i8 poison
  store volatile i8 %f, ptr %p
  %r = load volatile i8, ptr %p
  %c = icmp eq i8 %r, %f
  call void @llvm.assume(i1 %c)
  ret i8 0
}

define i8 @tgt(ptr noundef %p) {
  %f = freeze i8 poison
  store volatile i8 %f, ptr %p
  %r = load volatile i8, ptr %p
  %c = icmp eq i8 %r, %f
  call void @llvm.assume(i1 %c)
  ret i8 1
}
