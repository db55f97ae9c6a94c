; The target assumes that the variable is in the same linkage unit.
; EXPECT: unknown
@g = external global i8
define ptr @f() {
  ret ptr @g
}
