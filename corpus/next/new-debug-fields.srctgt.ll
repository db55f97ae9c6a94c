; Debug information is dropped, whatever it has gained.
; EXPECT: correct
define float @src() !dbg !0 {
  ret float +inf, !dbg !1
}
define float @tgt() {
  ret float f0x7F800000
}
!0 = distinct !DISubprogram(name: "f", novel: !DINovel(line: 1))
!1 = !DILocation(line: 1, scope: !0, irlayers: !{})
