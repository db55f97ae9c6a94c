; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; `tail` implies that the callee does not access the caller's allocas, but @g may use the pointer that @keep kept.
declare void @keep(ptr)
declare void @g()
define void @src() {
  %a = alloca i8
  call void @keep(ptr %a)
  call void @g()
  ret void
}

define void @tgt() {
  %a = alloca i8
  call void @keep(ptr %a)
  tail call void @g()
  ret void
}
