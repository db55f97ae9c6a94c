; Only the elements 2 to 4 are not zero.
; EXPECT: correct
@bits = constant [6 x i32] [i32 0, i32 0, i32 1, i32 2, i32 3, i32 0]
declare i64 @next()
define void @src(ptr %out) {
entry:
  br label %loop
loop:
  %i = call noundef i64 @next()
  %place = getelementptr inbounds i32, ptr @bits, i64 %i
  %n = load i32, ptr %place
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %body
body:
  store i32 %n, ptr %out
  br label %loop
done:
  ret void
}
define void @tgt(ptr %out) {
entry:
  br label %loop
loop:
  %i = call noundef i64 @next()
  %place = getelementptr inbounds i32, ptr @bits, i64 %i
  %n = load i32, ptr %place
  %from = add i64 %i, -2
  %none = icmp ugt i64 %from, 2
  br i1 %none, label %done, label %body
body:
  store i32 %n, ptr %out
  br label %loop
done:
  ret void
}
