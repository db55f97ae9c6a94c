; A pointer that is loaded as an integer is its address.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): correct
define i64 @src(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %v = load i64, ptr %a
  ret i64 %v
}
define i64 @tgt(ptr %p) {
  %v = ptrtoaddr ptr %p to i64
  ret i64 %v
}
