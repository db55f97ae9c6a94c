; A new that fails throws, which is UB in the source.
; EXPECT: correct
declare ptr @_Znwm(i64)
define ptr @src() {
  %p = call ptr @_Znwm(i64 4) nounwind
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @_Znwm(i64 4)
  ret ptr %p
}
