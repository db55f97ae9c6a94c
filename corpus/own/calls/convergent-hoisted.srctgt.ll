; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; A convergent call may not be made control-dependent on more values.
declare i32 @g() convergent memory(none) nounwind willreturn nosync
define i32 @src(i1 noundef %c) convergent {
entry:
  %r = call i32 @g()
  br i1 %c, label %a, label %b
a:
  ret i32 %r
b:
  ret i32 0
}

define i32 @tgt(i1 noundef %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  %r = call i32 @g()
  ret i32 %r
b:
  ret i32 0
}
