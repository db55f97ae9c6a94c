; EXPECT: incorrect
; %q may point just past another object, where the load is out of bounds.
define i8 @src(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr %p, ptr %q) {
  %r = load i8, ptr %q
  ret i8 %r
}
