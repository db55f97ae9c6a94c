; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; With byval, `align` is the alignment of the stack slot that the caller forms, so it is part of the ABI.

define void @src(ptr byval(i64) align 8 %p) {
  ret void
}

define void @tgt(ptr byval(i64) align 64 %p) {
  ret void
}
