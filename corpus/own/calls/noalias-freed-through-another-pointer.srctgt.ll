; The new load is UB only if @other frees the object through a pointer that is not based on %p.
; EXPECT: unknown

declare void @other()

define void @src(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @other()
  ret void
}

define void @tgt(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @other()
  %again = load i8, ptr %p
  ret void
}
