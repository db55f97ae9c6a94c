; After LLVM 22, a trip through memory is no `inttoptr`.
; EXPECT(llvm-22): correct
; EXPECT(llvm-23): incorrect
define i8 @src(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(i64 noundef %x) {
  %a = alloca i64
  store i64 %x, ptr %a
  %p = load ptr, ptr %a, align 4
  %v = load i8, ptr %p
  ret i8 %v
}
