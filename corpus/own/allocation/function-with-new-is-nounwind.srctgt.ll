; operator new may throw.
; EXPECT: incorrect
declare ptr @_Znwm(i64)
define ptr @src() {
  %p = call ptr @_Znwm(i64 8)
  ret ptr %p
}
define ptr @tgt() nounwind {
  %p = call ptr @_Znwm(i64 8)
  ret ptr %p
}
