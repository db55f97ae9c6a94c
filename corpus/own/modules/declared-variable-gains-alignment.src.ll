; The transform is wrong: its definition may be less aligned.
; EXPECT: unknown
@g = external global i32, align 4
define ptr @f() {
  ret ptr @g
}
