define internal i8 @0() { ret i8 1 }
define ptr @f() { ret ptr @0 }
