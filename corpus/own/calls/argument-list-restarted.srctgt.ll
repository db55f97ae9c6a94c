; EXPECT: correct
; Starting again gives the first argument again.
define i32 @src(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  call void @llvm.va_end(ptr %l)
  call void @llvm.va_start(ptr %l)
  %b = va_arg ptr %l, i32
  ret i32 %b
}

define i32 @tgt(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  ret i32 %a
}
