; The transform is wrong: a caller may have made only %p `readonly`.
; EXPECT: unknown
define void @src(ptr %p, ptr %q) {
  %old = load i8, ptr %p
  %same = icmp eq ptr %p, %q
  br i1 %same, label %write, label %end
write:
  store i8 1, ptr %q
  ret void
end:
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  %old = load i8, ptr %p
  %same = icmp eq ptr %p, %q
  br i1 %same, label %write, label %end
write:
  store i8 1, ptr %p
  ret void
end:
  ret void
}
