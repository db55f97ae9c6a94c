; The poison that `!range` makes breaks `noundef`.
; EXPECT: incorrect
declare i8 @get()
!0 = !{i8 0, i8 5}
define void @src() {
  %v = call noundef i8 @get()
  ret void
}
define void @tgt() {
  %v = call noundef i8 @get(), !range !0
  ret void
}
