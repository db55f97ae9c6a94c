; What is read afterwards must lie in another object, so the two pointers differ.
; EXPECT(consumed=gone): correct
; EXPECT(consumed=readable): incorrect

declare void @keep(ptr "consumed")

define i1 @src(ptr noundef dereferenceable(1) %p, ptr noundef %q) {
  call void @keep(ptr %p)
  %v = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  ret i1 %same
}

define i1 @tgt(ptr noundef dereferenceable(1) %p, ptr noundef %q) {
  call void @keep(ptr %p)
  ret i1 false
}
