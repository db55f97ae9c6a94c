; EXPECT: correct
; The first function has gone, so the second has its number.
define internal i8 @0() { ret i8 0 }
define internal i8 @1() { ret i8 1 }
define ptr @f() { ret ptr @1 }
