; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g would return to @src's caller in the target and to @src in the source.
define internal ptr @g() {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}
define ptr @src() {
  %r = call ptr @g()
  ret ptr %r
}

define ptr @tgt() {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}
