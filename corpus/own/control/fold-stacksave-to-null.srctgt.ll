; stacksave gives the current state of the stack, and nothing says that this is null.
; The true verdict is not correct.
; EXPECT: unknown
define ptr @src() {
  %s = call ptr @llvm.stacksave.p0()
  ret ptr %s
}
define ptr @tgt() {
  ret ptr null
}
