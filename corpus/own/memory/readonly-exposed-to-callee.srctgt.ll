; EXPECT: incorrect
; @g gets the address of %p as an integer and may write through it, which breaks `readonly`.
declare void @g(i64)
define void @src(ptr %p) {
  %x = ptrtoint ptr %p to i64
  call void @g(i64 %x)
  ret void
}

define void @tgt(ptr readonly %p) {
  %x = ptrtoint ptr %p to i64
  call void @g(i64 %x)
  ret void
}
