; EXPECT: correct
; Nothing can read @g.
@g = internal global i32 0
define void @f() {
  store i32 1, ptr @g
  ret void
}
