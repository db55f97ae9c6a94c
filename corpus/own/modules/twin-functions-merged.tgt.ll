define internal i8 @one(i8 %x) unnamed_addr { ret i8 %x }
define ptr @f() { ret ptr @one }
define ptr @g() { ret ptr @one }
