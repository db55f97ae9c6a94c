declare i32 @p1(...)
declare i32 @p2(...)
declare void @g()
define i8 @f() personality ptr @p2 {
  invoke void @g() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @g
  ret i8 1
}
