; The cycle reads memory beneath the call that now promises not to.
define internal void @x(ptr %p) {
  call void @y(ptr %p)
  ret void
}
define internal void @y(ptr %p) {
  %v = load i32, ptr %p
  %c = icmp eq i32 %v, 0
  br i1 %c, label %again, label %done
again:
  call void @x(ptr %p)
  br label %done
done:
  ret void
}
define void @main(ptr noundef %p) {
  call void @x(ptr %p)
  ret void
}
; EXPECT: incorrect
