; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g returns its first variadic argument, which changes from 1 to 2.
define i32 @g(i32 %n, ...) {
  %ap = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}
define i32 @src() {
  %r = call i32 (i32, ...) @g(i32 0, i32 1)
  ret i32 %r
}

define i32 @tgt() {
  %r = call i32 (i32, ...) @g(i32 0, i32 2)
  ret i32 %r
}
