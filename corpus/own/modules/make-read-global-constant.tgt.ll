@a = internal constant i32 7
declare void @show(ptr readonly captures(none))
define i32 @f() {
  call void @show(ptr @a)
  ret i32 7
}
