; An intrinsic with no meaning here may not change.
; EXPECT: unknown
declare half @llvm.convert.from.arbitrary.fp.f16.i8(i8, metadata) memory(none) nounwind willreturn
define half @src() {
  %r = call half @llvm.convert.from.arbitrary.fp.f16.i8(i8 0, metadata !"Float8E4M3")
  ret half %r
}
define half @tgt() {
  ret half 0.0
}
