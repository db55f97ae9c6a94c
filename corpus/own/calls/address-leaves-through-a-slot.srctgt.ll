; One byte of the stored pointer is returned, which captures its address.
; EXPECT: unknown
define i8 @src(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %second = getelementptr i8, ptr %slot, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}
define i8 @tgt(ptr captures(none) %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %second = getelementptr i8, ptr %slot, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}
