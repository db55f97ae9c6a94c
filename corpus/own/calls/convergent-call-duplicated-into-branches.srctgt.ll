; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; All threads make the convergent call together in the source, and only those that agree on %c in the target.
target triple = "x86_64-unknown-linux-gnu"
declare i32 @cw(i32) convergent
define i32 @src(i1 noundef %c) {
  %x = call i32 @cw(i32 0)
  ret i32 %x
}

define i32 @tgt(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = call i32 @cw(i32 0)
  ret i32 %x
b:
  %y = call i32 @cw(i32 0)
  ret i32 %y
}
