; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @f returns 1 in the source and 2 in the target.
define internal i32 @g() {
  ret i32 1
}
define i32 @f() {
  %r = call i32 @g() [ "deopt"() ]
  ret i32 %r
}
