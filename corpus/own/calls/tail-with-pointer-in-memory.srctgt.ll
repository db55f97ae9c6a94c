; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g may load the pointer to %a from @p and access it, which `tail` rules out.
@p = global ptr null
declare void @g()
define void @src() {
  %a = alloca i8
  store ptr %a, ptr @p
  call void @g()
  ret void
}

define void @tgt() {
  %a = alloca i8
  store ptr %a, ptr @p
  tail call void @g()
  ret void
}
