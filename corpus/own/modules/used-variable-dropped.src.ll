; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; A symbol in @llvm.used must be treated as if it had a reference that cannot be seen.
@i = internal global ptr @f, section ".init_array"
@llvm.used = appending global [1 x ptr] [ptr @i], section "llvm.metadata"
define i32 @f() {
  ret i32 1
}
