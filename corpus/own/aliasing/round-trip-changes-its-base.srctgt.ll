; Each side casts one of two equal pointers to a number and back.
; The true verdict is incorrect.
; EXPECT: unknown
define void @src(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  %n = ptrtoint ptr %p to i64
  %r = inttoptr i64 %n to ptr
  store i8 1, ptr %r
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
