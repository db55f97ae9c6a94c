; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g may return a smaller object than `allocsize` says, so the target's new load can be UB.
declare ptr @effect()
define nonnull noundef ptr @g(i64 %n)  {
  %p = call ptr @effect()
  ret ptr %p
}
define void @f() {
  %p = call ptr @g(i64 8)
  ret void
}
