; If %a is 5 and %b is 1 or 5, %ab may be 1 and %all may not. This is what `opt -passes=nary-reassociate` gives.
; EXPECT: incorrect
define i32 @src(i32 %a, i32 %b, i32 %c) {
  %t = icmp ugt i32 %a, %b
  %ab = select i1 %t, i32 %a, i32 %b
  %u = icmp ugt i32 %a, %c
  %ac = select i1 %u, i32 %a, i32 %c
  %v = icmp ugt i32 %b, %ac
  %all = select i1 %v, i32 %b, i32 %ac
  %r = sub i32 %all, %ab
  ret i32 %r
}
define i32 @tgt(i32 %a, i32 %b, i32 %c) {
  %t = icmp ugt i32 %a, %b
  %ab = select i1 %t, i32 %a, i32 %b
  %all = call i32 @llvm.umax.i32(i32 %ab, i32 %c)
  %r = sub i32 %all, %ab
  ret i32 %r
}
