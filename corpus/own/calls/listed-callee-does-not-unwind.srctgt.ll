; The only callee that the call may have is `nounwind`.
; EXPECT: correct
declare void @safe() nounwind
!0 = !{ptr @safe}

define void @src(ptr %p) {
  call void %p(), !callees !0
  ret void
}

define void @tgt(ptr %p) {
  call void %p() nounwind, !callees !0
  ret void
}
