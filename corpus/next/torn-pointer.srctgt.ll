; After LLVM 22, a pointer with one byte that has been an integer has no provenance.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): incorrect
define i8 @src(ptr noundef %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr noundef %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %second = getelementptr i8, ptr %a, i64 1
  %byte = load i8, ptr %second
  store i8 %byte, ptr %second
  %q = load ptr, ptr %a
  %v = load i8, ptr %q
  ret i8 %v
}
