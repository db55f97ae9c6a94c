; Laundering starts a new invariant group. Without it the two loads must be equal, and GVN returns 0.
; EXPECT: incorrect
declare void @rebuild(ptr)
define i32 @src(ptr %p) {
  %a = load i32, ptr %p, !invariant.group !0
  call void @rebuild(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = load i32, ptr %q, !invariant.group !0
  %r = sub i32 %b, %a
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p, !invariant.group !0
  call void @rebuild(ptr %p)
  %b = load i32, ptr %p, !invariant.group !0
  %r = sub i32 %b, %a
  ret i32 %r
}
!0 = !{}
