; Nothing can read the second entry.
; EXPECT: correct
@t = internal constant [2 x i32] [i32 1, i32 2]
define i32 @f() {
  %v = load i32, ptr @t
  ret i32 %v
}
