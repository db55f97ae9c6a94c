; Since LLVM 23, a volatile access gives away no provenance.
; EXPECT(llvm-22): unknown
; EXPECT(llvm-23): correct
define void @src(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt(ptr captures(address) %p) {
  store volatile i8 0, ptr %p
  ret void
}
