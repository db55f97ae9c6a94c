; Slots whose lifetimes are disjoint may share an address.
; EXPECT: unknown
define i1 @src() {
  %a = alloca i8
  %b = alloca i8
  %same = icmp eq ptr %a, %b
  ret i1 %same
}
define i1 @tgt() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %same = icmp eq ptr %a, %b
  ret i1 %same
}
