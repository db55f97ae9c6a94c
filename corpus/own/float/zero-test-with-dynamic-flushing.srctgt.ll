; Under a dynamic mode they may or may not.
define i1 @src(float %x) "denormal-fp-math"="ieee,dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @tgt(float %x) "denormal-fp-math"="ieee,dynamic" {
  %r = call i1 @llvm.is.fpclass(float %x, i32 240)
  ret i1 %r
}
; EXPECT: incorrect
