; The second fence does all that the first does.
; EXPECT: correct
define void @src() {
  fence acquire
  fence seq_cst
  ret void
}
define void @tgt() {
  fence seq_cst
  ret void
}
