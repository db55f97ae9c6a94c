; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Another personality function decides which exceptions land.
declare i32 @p1(...)
declare i32 @p2(...)
declare void @g()
define i8 @f() personality ptr @p1 {
  invoke void @g() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @g
  ret i8 1
}
