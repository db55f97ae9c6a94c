; EXPECT: unknown
; The transform is correct, but the model cannot show that.
; An odd square is 1 modulo 8, so choosing 1 for %x is UB whatever @f8 returns, and it does return.
declare i8 @f8(i8) willreturn nounwind
define i8 @src() {
  %x = freeze i8 poison
  %r = call i8 @f8(i8 %x)
  %fr = freeze i8 %r
  %o = or i8 %fr, 1
  %m = mul i8 %o, %o
  %t = and i8 %m, 7
  %c = icmp ne i8 %t, %x
  call void @llvm.assume(i1 %c)
  ret i8 0
}

define i8 @tgt() {
  %r = call i8 @f8(i8 0)
  ret i8 1
}
