; If %c is poison and %b is not, so is %a.
; EXPECT: correct
declare void @step()
define void @src(ptr noundef %p) {
entry:
  br label %loop
loop:
  %q = getelementptr i32, ptr %p, i64 1
  %r = getelementptr i32, ptr %p, i64 2
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %z = load i32, ptr %r
  %a = icmp eq i32 %x, %y
  %b = icmp eq i32 %x, %z
  %c = icmp eq i32 %y, %z
  %ab = select i1 %a, i1 true, i1 %b
  %any = select i1 %ab, i1 true, i1 %c
  br i1 %any, label %done, label %body
body:
  call void @step()
  br label %loop
done:
  ret void
}
define void @tgt(ptr noundef %p) {
entry:
  br label %loop
loop:
  %q = getelementptr i32, ptr %p, i64 1
  %r = getelementptr i32, ptr %p, i64 2
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %z = load i32, ptr %r
  %a = icmp eq i32 %x, %y
  %b = icmp eq i32 %x, %z
  %c = icmp eq i32 %y, %z
  %bc = or i1 %b, %c
  %any = select i1 %a, i1 true, i1 %bc
  br i1 %any, label %done, label %body
body:
  call void @step()
  br label %loop
done:
  ret void
}
