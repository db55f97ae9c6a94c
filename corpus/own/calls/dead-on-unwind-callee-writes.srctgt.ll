; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; What @g writes to %p before it unwinds is visible to the source's caller, and poison under `dead_on_unwind`.
declare void @g(ptr)
define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr dead_on_unwind %p) {
  call void @g(ptr %p)
  ret void
}
