; EXPECT: unknown
; nocreateundeforpoison: the result "will not be undef or poison if all arguments are not undef and not poison", or
; else UB.
declare i32 @ii(i32) nocreateundeforpoison memory(none)

define i32 @src(i32 %x) {
  %v = call i32 @ii(i32 noundef %x)
  %w = freeze i32 %v
  ret i32 %w
}

define i32 @tgt(i32 %x) {
  %v = call i32 @ii(i32 noundef %x)
  %w = freeze i32 %v
  ret i32 %v
}
