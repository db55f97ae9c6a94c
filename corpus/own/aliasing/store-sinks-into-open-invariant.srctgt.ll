; The transform is wrong: the object is constant by then.
; EXPECT: unknown
define void @src(ptr %p) {
  store i8 1, ptr %p
  %t = call ptr @llvm.invariant.start.p0(i64 -1, ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  %t = call ptr @llvm.invariant.start.p0(i64 -1, ptr %p)
  store i8 1, ptr %p
  ret void
}
