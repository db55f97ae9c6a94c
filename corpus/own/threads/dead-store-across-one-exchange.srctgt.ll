; A thread that sees the first store races with the second.
; EXPECT: unknown
@flag = global i32 0
@data = global i32 0
define void @src() {
  store i32 1, ptr @data
  %x = atomicrmw add ptr @flag, i32 1 acq_rel
  store i32 2, ptr @data
  ret void
}
define void @tgt() {
  %x = atomicrmw add ptr @flag, i32 1 acq_rel
  store i32 2, ptr @data
  ret void
}
