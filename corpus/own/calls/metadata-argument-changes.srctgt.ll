; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The two read different registers.
define i64 @src() {
  %r = call i64 @llvm.read_register.i64(metadata !0)
  ret i64 %r
}

define i64 @tgt() {
  %r = call i64 @llvm.read_register.i64(metadata !1)
  ret i64 %r
}
!0 = !{!"rsp"}
!1 = !{!"rbp"}
