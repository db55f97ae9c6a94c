declare ptr @effect()
define ptr @g(i64 %n) allockind("alloc,uninitialized") allocsize(0) {
  %p = call ptr @effect()
  ret ptr %p
}
define void @f() {
  ret void
}
