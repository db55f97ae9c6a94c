; EXPECT: unknown
; The transform is correct, but the model cannot show that: the callee only reads the variable, and does not keep it.
@a = internal global i32 7
declare void @show(ptr readonly captures(none))
define i32 @f() {
  call void @show(ptr @a)
  %v = load i32, ptr @a
  ret i32 %v
}
