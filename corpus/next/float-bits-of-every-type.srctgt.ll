; A bit pattern is the type's own, where the old forms held a double or put the low half first.
; EXPECT: correct
define { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } @src() {
  ret { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } { half f0x3C00, bfloat f0x3F80, float f0x3F800000, double f0x3FF0000000000000, x86_fp80 f0x3FFF8000000000000000, fp128 f0x3FFF0000000000000000000000000000, ppc_fp128 1.0 }
}
define { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } @tgt() {
  ret { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR3F80, float 1.0, double 1.0, x86_fp80 1.0, fp128 0xL00000000000000003FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
}
