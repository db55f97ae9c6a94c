; A kind of metadata that the table does not list is fixed.
; EXPECT: unknown
define void @src() !callgraph !0 {
  ret void
}
define void @tgt() !callgraph !1 {
  ret void
}
!0 = !{!"one"}
!1 = !{!"other"}
