; EXPECT: incorrect
; The target calls @g again in each iteration, and from 50,001 on it sees the byte that the loop has written.
declare i32 @g(ptr) memory(argmem: read) nounwind willreturn speculatable
define i32 @src(ptr noundef %p, i32 noundef %n) {
entry:
  %k = call i32 @g(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %hit = icmp eq i32 %i, 50000
  br i1 %hit, label %set, label %latch
set:
  store i8 1, ptr %p
  br label %latch
latch:
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %k
}

define i32 @tgt(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %k = call i32 @g(ptr %p)
  %hit = icmp eq i32 %i, 50000
  br i1 %hit, label %set, label %latch
set:
  store i8 1, ptr %p
  br label %latch
latch:
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %k
}
