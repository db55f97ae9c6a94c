; The object may still be freed through any other pointer.
; EXPECT(llvm-main): correct
declare void @work()
define void @src(ptr %p) {
  call void @work()
  ret void
}
define void @tgt(ptr nofree %p) {
  call void @work()
  ret void
}
