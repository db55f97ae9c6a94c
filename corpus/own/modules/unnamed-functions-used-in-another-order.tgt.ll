define internal i8 @0() { ret i8 0 }
define internal i8 @1() { ret i8 1 }
define ptr @f(i1 %c) {
  %r = select i1 %c, ptr @1, ptr @0
  ret ptr %r
}
