; `target_mem` stands for all of the target's locations.
; EXPECT: correct
define void @src() memory(readwrite, target_mem0: none, target_mem1: none) {
  ret void
}
define void @tgt() memory(readwrite, target_mem: none) {
  ret void
}
