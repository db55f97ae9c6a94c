; EXPECT: correct
; Tail recursion with a product becomes a loop with an accumulator.
define i32 @src(i32 noundef %n, i32 %x) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %done, label %more
more:
  %m = sub i32 %n, 1
  %r = call i32 @src(i32 %m, i32 %x)
  %t = mul nuw i32 %n, %r
  ret i32 %t
done:
  ret i32 %x
}

define i32 @tgt(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %t, %more ]
  %k = phi i32 [ %n, %entry ], [ %m, %more ]
  %z = icmp eq i32 %k, 0
  br i1 %z, label %done, label %more
more:
  %m = sub i32 %k, 1
  %t = mul i32 %a, %k
  br label %loop
done:
  %r = mul i32 %a, %x
  ret i32 %r
}
