; The target assumes more about where the variable is defined.
; The true verdict is not correct.
; EXPECT: unknown
@g = external thread_local(localdynamic) global i32
define i32 @f() { %p = call ptr @llvm.threadlocal.address(ptr @g)
%x = load i32, ptr %p
ret i32 %x }
