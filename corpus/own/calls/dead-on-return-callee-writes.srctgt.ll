; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; What @g writes to %p is visible to the source's caller, and poison under `dead_on_return`.
declare void @g(ptr)
define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr dead_on_return %p) {
  call void @g(ptr %p)
  ret void
}
