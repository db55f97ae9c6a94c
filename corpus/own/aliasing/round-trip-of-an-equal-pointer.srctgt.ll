; A caller may have restricted %p, and the target stores through a pointer that is based on %q.
; The true verdict is incorrect.
; EXPECT: unknown
define void @src(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  %n = ptrtoint ptr %q to i64
  %r = inttoptr i64 %n to ptr
  store i8 1, ptr %r
  ret void
}
