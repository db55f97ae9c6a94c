; A module flag is fixed.
; EXPECT: unknown
define void @f() {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
