; Each lane is updated on its own.
; EXPECT: correct
define <2 x i8> @src() {
  %a = alloca <2 x i8>
  store <2 x i8> <i8 -1, i8 1>, ptr %a
  %old = atomicrmw elementwise add ptr %a, <2 x i8> splat (i8 1) syncscope("agent") monotonic, align 2
  %r = load <2 x i8>, ptr %a
  ret <2 x i8> %r
}
define <2 x i8> @tgt() {
  ret <2 x i8> <i8 0, i8 2>
}
