; Undef may be the one value that is ever stored.
; EXPECT: correct
@g = internal global i32 undef
define i32 @f() {
  %old = load i32, ptr @g
  store i32 7, ptr @g
  ret i32 %old
}
