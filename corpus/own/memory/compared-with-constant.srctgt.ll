; EXPECT: correct
; A pointer that can be loaded at the address of @k points to @k.
@k = constant i8 7

define i8 @src(ptr %p) {
  %c = icmp eq ptr %p, @k
  call void @llvm.assume(i1 %c)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  ret i8 7
}
