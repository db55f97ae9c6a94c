; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Another module may replace a weak @g, so @f need not return 2.
define internal i32 @g() {
  ret i32 2
}

define i32 @f() {
  %r = call i32 @g()
  ret i32 %r
}
