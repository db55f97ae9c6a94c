; The callee neither calls back nor synchronises.
; EXPECT: correct
@count = internal global i32 0
declare void @g() nocallback nosync
define i32 @src(i32 %x) {
  store i32 %x, ptr @count
  call void @g()
  %v = load i32, ptr @count
  ret i32 %v
}
define i32 @tgt(i32 %x) {
  store i32 %x, ptr @count
  call void @g()
  ret i32 %x
}
