; The target is UB on a poison pointer before the callee can do anything with it.
; EXPECT: incorrect

declare void @f(ptr)

define void @src(ptr noundef %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @f(ptr %q)
  ret void
}

define void @tgt(ptr noundef %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @f(ptr noundef %q)
  ret void
}
