; The sum is never zero, and nothing else is asked of it.
; EXPECT: correct
declare i8 @next()
define void @src(i32 %start) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %start, %entry ], [ %more, %body ]
  %none = icmp eq i32 %left, 0
  br i1 %none, label %done, label %body
body:
  %byte = call i8 @next()
  %wide = zext i8 %byte to i32
  %more = add i32 %wide, 4
  br label %loop
done:
  ret void
}
define void @tgt(i32 %start) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %start, %entry ], [ 1, %body ]
  %none = icmp eq i32 %left, 0
  br i1 %none, label %done, label %body
body:
  %byte = call i8 @next()
  br label %loop
done:
  ret void
}
