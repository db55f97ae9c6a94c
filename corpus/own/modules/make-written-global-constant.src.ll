; The callee may write the variable, which is UB once it is constant.
; The true verdict is incorrect.
; EXPECT: unsupported
declare void @fill(ptr)
define i32 @f() {
  call void @fill(ptr @a)
  ret i32 0
}
@a = internal global i32 0
