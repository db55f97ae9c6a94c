; The argument may have the right address and belong to another object.
@g = global i8 0

define i8 @src(ptr %p) {
  %same = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %same)
  %v = load i8, ptr @g
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %s = select i1 undef, ptr %p, ptr @g
  %v = load i8, ptr %s
  ret i8 %v
}
; EXPECT: incorrect
