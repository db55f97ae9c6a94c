; The pointer is never null, but it is undef, which this reading of nonnull makes UB.
; EXPECT(nonnull=ub): incorrect
declare void @f(ptr)

define void @src() {
  %m = or i64 undef, 1
  %p = getelementptr i8, ptr null, i64 %m
  call void @f(ptr  %p)
  ret void
}

define void @tgt() {
  %m = or i64 undef, 1
  %p = getelementptr i8, ptr null, i64 %m
  call void @f(ptr nonnull %p)
  ret void
}
