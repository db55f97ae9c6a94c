; A byte constant acts like the integer, in a phi and in an array too.
; EXPECT: correct
@s = constant [2 x b8] c"\2A\01"
define void @src(ptr %p, i1 noundef %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %l = load b16, ptr @s, align 1
  br label %join
join:
  %v = phi b16 [ 298, %entry ], [ %l, %then ]
  store b16 %v, ptr %p
  ret void
}
define void @tgt(ptr %p, i1 noundef %c) {
  store i16 298, ptr %p
  ret void
}
