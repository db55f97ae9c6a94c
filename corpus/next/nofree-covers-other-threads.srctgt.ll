; After LLVM 22, no other thread frees anything during a `nofree` call.
; EXPECT(llvm-22): incorrect
; EXPECT(llvm-23): correct
declare void @g() nofree
define void @src(ptr %p) {
  %v = load i8, ptr %p
  call void @g()
  ret void
}
define void @tgt(ptr %p) {
  call void @g()
  %v = load i8, ptr %p
  ret void
}
