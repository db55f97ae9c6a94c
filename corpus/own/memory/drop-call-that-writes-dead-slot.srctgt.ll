; Nobody can see what the callee writes, so dropping the call is no fault.
; EXPECT: unknown
target triple="x86_64-unknown-linux-gnu"
declare void @wr(ptr captures(none)) memory(argmem:write) nounwind willreturn
define i32 @src() {
  %a=alloca i32
  call void @wr(ptr %a) nosync nofree
  ret i32 0
}
define i32 @tgt() {
  %a=alloca i32
  ret i32 0
}
