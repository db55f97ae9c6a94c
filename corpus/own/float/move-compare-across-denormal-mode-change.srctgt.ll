; In a strictfp function a call may change the dynamic denormal mode, and with it whether a subnormal equals zero.
; EXPECT: incorrect
declare void @set_ftz()
define i1 @src(float %x) "denormal-fp-math"="dynamic" strictfp {
  call void @set_ftz() strictfp
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float 0.0, metadata !"oeq", metadata !"fpexcept.ignore") strictfp
  ret i1 %r
}
define i1 @tgt(float %x) "denormal-fp-math"="dynamic" strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float 0.0, metadata !"oeq", metadata !"fpexcept.ignore") strictfp
  call void @set_ftz() strictfp
  ret i1 %r
}
