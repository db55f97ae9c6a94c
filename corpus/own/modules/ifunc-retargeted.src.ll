; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The resolver decides what @g is: @a in the source and @b in the target.
@g = ifunc i32 (), ptr @r1
define ptr @r1() {
  ret ptr @a
}

define ptr @r2() {
  ret ptr @b
}
declare i32 @a()
declare i32 @b()
define i32 @f() {
  %r = call i32 @g()
  ret i32 %r
}
