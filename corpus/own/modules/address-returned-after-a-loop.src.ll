; The loop may leave before it casts the uncaptured parameter, so the source is defined.
define internal i64 @f(ptr captures(none) %a, ptr %b, i1 %c) {
e:
  br label %l
l:
  %k = phi i1 [%c, %e], [true, %l]
  %q = phi ptr [%b, %e], [%a, %l]
  %i = ptrtoint ptr %q to i64
  br i1 %k, label %x, label %l
x:
  ret i64 %i
}
define i64 @main(ptr noundef %p, i1 noundef %c) {
  %r = call i64 @f(ptr %p, ptr %p, i1 %c)
  ret i64 %r
}
; EXPECT: incorrect
