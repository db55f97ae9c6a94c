declare void @g()
define i1 @f() {
  %r = icmp eq ptr @g, null
  ret i1 false
}
