; EXPECT: incorrect
; For an undef %s, %double is even and the two uses of %s need not add up so. This is what `opt -passes=slsr` gives.
declare void @use(i8)
define void @f(i8 noundef %b, i8 %s) {
  %once = add i8 %b, %s
  call void @use(i8 %once)
  %double = shl i8 %s, 1
  %twice = add i8 %b, %double
  call void @use(i8 %twice)
  ret void
}
