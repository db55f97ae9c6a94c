@memo = internal global [64 x i32] zeroinitializer

define i32 @fib(i8 noundef %n) "mergeable" {
entry:
  %small = icmp ult i8 %n, 2
  %wide = zext i8 %n to i32
  br i1 %small, label %done, label %look
look:
  %slot = getelementptr inbounds [64 x i32], ptr @memo, i32 0, i32 %wide
  %old = load i32, ptr %slot
  %more = add i32 %old, 1
  store i32 %more, ptr %slot
  %known = icmp ne i32 %old, 0
  br i1 %known, label %done, label %compute
compute:
  %one = add i8 %n, -1
  %two = add i8 %n, -2
  %a = call i32 @fib(i8 %one)
  %b = call i32 @fib(i8 %two)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %slot
  br label %done
done:
  %r = phi i32 [ %wide, %entry ], [ %old, %look ], [ %sum, %compute ]
  ret i32 %r
}
