; The second pair is for `float` alone, so doubles keep their subnormals.
; EXPECT: correct
define i1 @src(double noundef %x) denormal_fpenv(float: preservesign|preservesign) {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 96)
  ret i1 %r
}
define i1 @tgt(double noundef %x) denormal_fpenv(float: preservesign|preservesign) {
  %r = fcmp oeq double %x, 0.0
  ret i1 %r
}
