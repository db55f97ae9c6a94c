; The transform is wrong: the slot is less aligned than its accesses say. This is what `opt -passes=globalopt` gives.
; EXPECT: incorrect
@g = internal global i8 undef, align 16
define i8 @f(i8 %x) norecurse {
  store i8 %x, ptr @g, align 16
  %v = load i8, ptr @g, align 16
  ret i8 %v
}
