; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The target drops a call that has an effect, on the strength of an `allockind` that nothing checks.
declare ptr @effect()
define ptr @g(i64 %n)  {
  %p = call ptr @effect()
  ret ptr %p
}
define void @f() {
  %p = call ptr @g(i64 1)
  ret void
}
