; What is read afterwards must lie in another object, so the store to %p cannot have changed it.
; EXPECT(consumed=gone): correct
; EXPECT(consumed=readable): incorrect

declare void @keep(ptr "consumed")

define i8 @src(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q
  store i8 2, ptr %p
  %before = load i8, ptr %q
  call void @keep(ptr %p)
  %after = load i8, ptr %q
  ret i8 %before
}

define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q
  store i8 2, ptr %p
  %before = load i8, ptr %q
  call void @keep(ptr %p)
  %after = load i8, ptr %q
  ret i8 1
}
