; With a defined argument the sum cannot be poison, so the store is of true.
; EXPECT: correct
define i8 @src(i8 noundef %x, ptr noundef %p) nocreateundeforpoison {
  %y = add nuw i8 %x, 1
  %c = icmp ne i8 %x, -1
  store i1 %c, ptr %p
  ret i8 %y
}
define i8 @tgt(i8 noundef %x, ptr noundef %p) nocreateundeforpoison {
  %y = add nuw i8 %x, 1
  store i1 true, ptr %p
  ret i8 %y
}
