; The function has nothing but a fence.
; EXPECT: incorrect
; EXPECT(fence=inaccessible): correct

define void @src() {
  fence seq_cst
  ret void
}

define void @tgt() memory(inaccessiblemem: readwrite) {
  fence seq_cst
  ret void
}
