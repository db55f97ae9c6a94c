; Under neither reading is a fence free of effects.
; EXPECT: incorrect
; EXPECT(fence=inaccessible): incorrect

define void @src() {
  fence seq_cst
  ret void
}

define void @tgt() memory(none) {
  fence seq_cst
  ret void
}
