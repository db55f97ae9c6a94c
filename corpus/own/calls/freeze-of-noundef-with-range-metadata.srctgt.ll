; A `noundef` result is never poison, whatever its `!range`.
; EXPECT: correct
declare i8 @get()
!0 = !{i8 0, i8 5}
define i8 @src() {
  %v = call noundef i8 @get(), !range !0
  %r = freeze i8 %v
  ret i8 %r
}
define i8 @tgt() {
  %v = call noundef i8 @get(), !range !0
  ret i8 %v
}
