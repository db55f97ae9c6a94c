; EXPECT: incorrect
; The high half of the second store need not be zero.
define i32 @src(i16 %a, i32 %b) {
  %s = alloca [8 x i8], align 8
  store i16 %a, ptr %s
  %second = getelementptr i8, ptr %s, i64 2
  store i32 %b, ptr %second, align 1
  %v = load i32, ptr %s, align 1
  ret i32 %v
}

define i32 @tgt(i16 %a, i32 %b) {
  %low = zext i16 %a to i32
  %high = shl nuw i32 %b, 16
  %v = or i32 %low, %high
  ret i32 %v
}
