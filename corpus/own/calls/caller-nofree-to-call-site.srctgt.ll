; EXPECT: unknown
; nofree: the function does not "directly or transitively" free what existed before the call. @src allocates nothing
; and is nosync.
declare void @f()

define void @src() nofree nosync {
  call void @f()
  ret void
}

define void @tgt() nofree nosync {
  call void @f() nofree
  ret void
}
