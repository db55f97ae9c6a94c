; EXPECT: correct
; Dropping `returned` only removes a promise.
declare i32 @g(i32)
define i32 @src(i32 noundef %x) {
  %r = call i32 @g(i32 returned %x)
  ret i32 %r
}

define i32 @tgt(i32 noundef %x) {
  %r = call i32 @g(i32 %x)
  ret i32 %r
}
