; A slot outside its lifetime reads as poison, so the source is defined.
; EXPECT: incorrect
declare void @take(ptr byval(i8))
define i8 @src() {
  %s = alloca i8
  call void @take(ptr byval(i8) %s)
  call void @llvm.lifetime.start(ptr %s)
  ret i8 0
}
define i8 @tgt() {
  %s = alloca i8
  call void @take(ptr byval(i8) %s)
  call void @llvm.lifetime.start(ptr %s)
  ret i8 1
}
