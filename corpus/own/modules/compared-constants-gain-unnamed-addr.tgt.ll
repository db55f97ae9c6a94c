@a = unnamed_addr constant i32 1
@b = unnamed_addr constant i32 1
define i1 @f() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
}
