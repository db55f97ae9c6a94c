; EXPECT: incorrect
; With @id as the identity, the source is defined for every frozen value and returns 0. It cannot choose %f after seeing %r.
declare i8 @id(i8)
define i8 @src() {
entry:
  %f = freeze i8 poison
  %r = call i8 @id(i8 %f)
  %c = icmp eq i8 %r, %f
  call void @llvm.assume(i1 %c)
  ret i8 0
}

define i8 @tgt() {
entry:
  %f = freeze i8 poison
  %r = call i8 @id(i8 %f)
  %c = icmp eq i8 %r, %f
  call void @llvm.assume(i1 %c)
  ret i8 1
}
