; EXPECT: bounded
; The transform is incorrect, but the model cannot show that.
; The target calls @g after the loop, which writes %p in iteration 50,000.
declare i32 @g(ptr) memory(argmem: read) nounwind willreturn
define i32 @src(ptr noundef %p, i32 noundef %n) {
entry:
  %k = call i32 @g(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %body, label %exit
body:
  %hit = icmp eq i32 %i, 50000
  br i1 %hit, label %set, label %latch
set:
  store i8 1, ptr %p
  br label %latch
latch:
  br label %loop
exit:
  ret i32 %k
}

define i32 @tgt(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %body, label %exit
body:
  %hit = icmp eq i32 %i, 50000
  br i1 %hit, label %set, label %latch
set:
  store i8 1, ptr %p
  br label %latch
latch:
  br label %loop
exit:
  %k = call i32 @g(ptr %p)
  ret i32 %k
}
