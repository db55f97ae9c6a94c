; The source can make each lane poison, so the target may give anything when an amount is undef.
define <2 x i32> @src(<2 x i32> %x, <2 x i32> %n) {
  %a = shl <2 x i32> %x, %n
  %r = shl <2 x i32> %a, splat (i32 1)
  ret <2 x i32> %r
}

define <2 x i32> @tgt(<2 x i32> %x, <2 x i32> %n) {
  %a = shl <2 x i32> %x, %n
  %b = shl <2 x i32> %x, %n
  %c = and <2 x i32> %a, %b
  %r = shl <2 x i32> %c, splat (i32 1)
  ret <2 x i32> %r
}
; An amount that is only partly undef may stay in range.
; EXPECT: incorrect
; EXPECT(undef=whole): correct
