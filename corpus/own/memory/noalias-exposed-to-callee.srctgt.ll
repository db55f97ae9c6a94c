; EXPECT: incorrect
; @g gets the address of %p as an integer, and a pointer made from it is based on %p, so @g may write it.
declare void @g(i64)
define i8 @src(ptr noalias %p) {
  store i8 0, ptr %p
  %x = ptrtoint ptr %p to i64
  call void @g(i64 %x)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr noalias %p) {
  store i8 0, ptr %p
  %x = ptrtoint ptr %p to i64
  call void @g(i64 %x)
  %r = load i8, ptr %p
  ret i8 0
}
