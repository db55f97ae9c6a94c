; Another pointer may free the object of a `nofree` parameter.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): incorrect
declare void @g()
define void @src(ptr dereferenceable(1) nofree %p) {
  call void @g()
  ret void
}
define void @tgt(ptr dereferenceable(1) nofree %p) {
  call void @g()
  %v = load i8, ptr %p
  ret void
}
