; The source returns 1 and the target 2.
; The true verdict is not correct.
; EXPECT: unknown
define i32 @f() { indirectbr ptr blockaddress(@f, %a), [label %a, label %b]
a: ret i32 1
b: ret i32 2 }
