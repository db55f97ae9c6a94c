; A lower bound need not be zero where the real size may not fit the type.
; EXPECT: correct
target triple="x86_64-unknown-linux-gnu"
@W=weak global i32 0
define i32 @src(ptr %p,ptr %q,i32 %x,i1 %c) {
  %v=call i32 @llvm.objectsize.i32.p0(ptr @W,i1 1,i1 0,i1 0)
  ret i32 %v
}
define i32 @tgt(ptr %p,ptr %q,i32 %x,i1 %c) {
  ret i32 4
}
