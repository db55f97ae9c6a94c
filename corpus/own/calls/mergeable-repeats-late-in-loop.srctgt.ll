; EXPECT(mergeable=on): bounded
; The transform is incorrect, but the model cannot show that.
; After 256 iterations the argument repeats, and only the target makes the call again.
declare void @f(i8 noundef)
declare i1 @more()
define void @src() {
  br label %l
l:
  %i = phi i8 [0, %0], [%n, %l]
  call void @f(i8 %i) "mergeable"
  %n = add i8 %i, 1
  %c = call i1 @more()
  br i1 %c, label %l, label %e
e:
  ret void
}

define void @tgt() {
  br label %l
l:
  %i = phi i8 [0, %0], [%n, %l]
  call void @f(i8 %i)
  %n = add i8 %i, 1
  %c = call i1 @more()
  br i1 %c, label %l, label %e
e:
  ret void
}
