; The read breaks the promise even if it then traps.
; EXPECT: correct
; EXPECT(volatile=may-trap): incorrect
define void @src(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  unreachable
}
define void @tgt(ptr noundef readnone %p) {
  %v = load volatile i8, ptr %p
  unreachable
}
