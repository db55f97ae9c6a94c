; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @a is another name for @one in the source and for @two in the target, so @f returns another value.
@a = alias i32 (), ptr @one
define i32 @one() {
  ret i32 1
}
define i32 @two() {
  ret i32 2
}
define i32 @f() {
  %r = call i32 @a()
  ret i32 %r
}
