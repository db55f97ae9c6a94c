; The transform is wrong: %p may point to `errno`.
; EXPECT: unknown
declare void @fail()
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  call void @fail() memory(errnomem: write)
  ret i8 %v
}
define i8 @tgt(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @fail() memory(errnomem: write)
  ret i8 %v
}
