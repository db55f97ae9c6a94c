; @h is reachable through @t, so its one visible caller does not excuse the change.
; EXPECT: incorrect
@t = global ptr no_cfi @h
define internal i32 @h(i32 %x) { ret i32 %x }
define i32 @f() { %r = call i32 @h(i32 0)
ret i32 %r }
