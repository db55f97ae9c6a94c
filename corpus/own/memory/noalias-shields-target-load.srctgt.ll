; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The source never uses %p, so its `noalias` promises nothing and @g may write @x. The target reads @x after the call.
@x = global i8 0
declare void @g()
define i8 @src(ptr noalias dereferenceable(1) %p) {
  %same = icmp eq ptr %p, @x
  call void @llvm.assume(i1 %same)
  %r = load i8, ptr @x
  call void @g()
  ret i8 %r
}

define i8 @tgt(ptr dereferenceable(1) %p) {
  %same = icmp eq ptr %p, @x
  call void @llvm.assume(i1 %same)
  call void @g()
  %r = load i8, ptr %p
  ret i8 %r
}
