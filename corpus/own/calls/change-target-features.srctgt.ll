; A string attribute that the table does not list is fixed.
; EXPECT: unknown
define void @src() "target-features"="+sse2" {
  ret void
}
define void @tgt() "target-features"="+avx2" {
  ret void
}
