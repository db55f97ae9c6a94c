; EXPECT: correct
; A volatile `memset` fills the slot like any other.
define i8 @src() {
  %a = alloca i32
  call void @llvm.memset(ptr %a, i8 3, i64 4, i1 true)
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i32
  call void @llvm.memset(ptr %a, i8 3, i64 4, i1 true)
  ret i8 3
}
