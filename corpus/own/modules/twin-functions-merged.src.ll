; EXPECT: correct
; Neither function's address is significant.
define internal i8 @one(i8 %x) unnamed_addr { ret i8 %x }
define internal i8 @other(i8 %y) unnamed_addr { ret i8 %y }
define ptr @f() { ret ptr @one }
define ptr @g() { ret ptr @other }
