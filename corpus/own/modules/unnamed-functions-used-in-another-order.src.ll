; EXPECT: correct
define internal i8 @0() { ret i8 0 }
define internal i8 @1() { ret i8 1 }
define ptr @f(i1 %c) {
  %not = xor i1 %c, true
  %r = select i1 %not, ptr @0, ptr @1
  ret ptr %r
}
