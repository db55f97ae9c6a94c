; The second byte is read, so the copy must preserve it.
; EXPECT: incorrect
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!1, !1, i64 0}
define i8 @src() {
  %q = alloca i16
  %p = alloca i16
  store i16 257, ptr %q
  call void @llvm.memcpy(ptr %p, ptr %q, i64 2, i1 false)
  %a = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %q = alloca i16
  %p = alloca i16
  store i16 257, ptr %q
  call void @llvm.memcpy(ptr %p, ptr %q, i64 2, i1 false), !tbaa.struct !{i64 0, i64 1, !2}
  %a = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %a
  ret i8 %v
}
