; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; With byval, `align` is the alignment of the stack slot to form, so it is part of the ABI.
declare void @h(ptr)
define void @src(ptr %p) {
  call void @h(ptr byval(i64) align 8 %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @h(ptr byval(i64) align 1 %p)
  ret void
}
