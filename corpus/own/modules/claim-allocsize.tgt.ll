declare ptr @effect()
define nonnull noundef ptr @g(i64 %n) allocsize(0) {
  %p = call ptr @effect()
  ret ptr %p
}
define void @f() {
  %p = call ptr @g(i64 8)
  %v = load i64, ptr %p, align 1
  ret void
}
