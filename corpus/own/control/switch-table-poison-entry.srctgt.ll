; EXPECT: incorrect
; The table has poison for a value that reaches the default.
@t = private constant [4 x i32] [i32 5, i32 9, i32 2, i32 poison]

define i32 @src(i32 noundef %n) {
entry:
  %k = and i32 %n, 3
  switch i32 %k, label %d [ i32 0, label %a i32 1, label %b ]
a:
  ret i32 5
b:
  ret i32 9
d:
  ret i32 2
}

define i32 @tgt(i32 noundef %n) {
entry:
  %k = and i32 %n, 3
  %e = getelementptr inbounds [4 x i32], ptr @t, i32 0, i32 %k
  %v = load i32, ptr %e
  ret i32 %v
}
