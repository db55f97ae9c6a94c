; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; `dead_on_return` makes the memory poison after the call, and the caller reads it.
declare void @g(ptr)
define i8 @src(ptr %p) {
  call void @g(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  call void @g(ptr dead_on_return %p)
  %r = load i8, ptr %p
  ret i8 %r
}
