; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; On x86-64 a va_list takes 24 bytes, so va_start writes past the end of the target slot.
target triple = "x86_64-unknown-linux-gnu"
define i32 @src(i32 %n, ...) {
  %l = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %l)
  %x = va_arg ptr %l, i32
  call void @llvm.va_end.p0(ptr %l)
  ret i32 %x
}

define i32 @tgt(i32 %n, ...) {
  %l = alloca [8 x i8], align 16
  call void @llvm.va_start.p0(ptr %l)
  %x = va_arg ptr %l, i32
  call void @llvm.va_end.p0(ptr %l)
  ret i32 %x
}
