; The transform is wrong: the fence that stays does not order the store.
; EXPECT: unknown
@data = global i8 0
!0 = !{!"a", !"b"}
!1 = !{!"a", !"c"}
define void @src() {
  store i8 1, ptr @data, !mmra !0
  fence release
  fence release, !mmra !1
  ret void
}
define void @tgt() {
  store i8 1, ptr @data, !mmra !0
  fence release, !mmra !1
  ret void
}
