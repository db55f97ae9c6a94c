; Eight is a half times two to the fourth.
; EXPECT: correct
define { float, i32 } @src() {
  %r = call { float, i32 } @llvm.frexp(float 8.0)
  ret { float, i32 } %r
}
define { float, i32 } @tgt() {
  ret { float, i32 } { float 0.5, i32 4 }
}
