; A word that is not known is carried along.
; EXPECT: correct
declare void @g(ptr)
define i8 @src(i8 novel %x, ptr %p) novel(1, 2) {
  call void @g(ptr novel(3) %p) #0
  %r = add i8 %x, 0
  ret i8 %r
}
define i8 @tgt(i8 novel %x, ptr %p) novel(1, 2) {
  call void @g(ptr novel(3) %p) #0
  ret i8 %x
}
attributes #0 = { nounwind novel memory(read, novel: write) }
