; EXPECT: unknown
; fence: acq_rel has "both acquire and release semantics"; the pair, in program order, gives the same synchronizes-
; with edges.
define void @src() {
  fence acq_rel
  ret void
}

define void @tgt() {
  fence acquire
  fence release
  ret void
}
