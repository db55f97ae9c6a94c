; A poison argument may give a poison result, and the store is still seen.
; EXPECT: incorrect
define i8 @src(i8 %x, ptr noundef %p) nocreateundeforpoison {
  store i8 1, ptr %p
  ret i8 poison
}
define i8 @tgt(i8 %x, ptr noundef %p) nocreateundeforpoison {
  store i8 2, ptr %p
  ret i8 poison
}
