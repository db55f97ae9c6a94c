; EXPECT: unknown
; LangRef, Operand Bundles: "dropping them is incorrect and will change program semantics"; the target drops the call
; and its bundle.
define i32 @src(i32 %x) {
  %r = call i32 @llvm.umax.i32(i32 %x, i32 0) ["x"()]
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = add i32 %x, 0
  ret i32 %r
}

