; No thread can write between the release and the acquire of one operation without a race.
; EXPECT: unknown
@flag = global i32 0
@data = global i32 0
define i32 @src() {
  store i32 1, ptr @data
  %x = atomicrmw add ptr @flag, i32 1 acq_rel
  %v = load i32, ptr @data
  ret i32 %v
}
define i32 @tgt() {
  store i32 1, ptr @data
  %x = atomicrmw add ptr @flag, i32 1 acq_rel
  %v = load i32, ptr @data
  ret i32 1
}
