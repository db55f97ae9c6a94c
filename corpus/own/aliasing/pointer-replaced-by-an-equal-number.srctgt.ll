; No pointer has gone into %n, so its cast is not based on %p.
; The true verdict is incorrect.
; EXPECT: unknown
define void @src(ptr noundef %p, i64 noundef %n) {
  %a = ptrtoaddr ptr %p to i64
  %same = icmp eq i64 %a, %n
  call void @llvm.assume(i1 %same)
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noundef %p, i64 noundef %n) {
  %a = ptrtoaddr ptr %p to i64
  %same = icmp eq i64 %a, %n
  call void @llvm.assume(i1 %same)
  %r = inttoptr i64 %n to ptr
  store i8 1, ptr %r
  ret void
}
