; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Each thread gets its own @g in the target.
@g = global i32 0
define void @f() {
  store i32 1, ptr @g
  ret void
}
