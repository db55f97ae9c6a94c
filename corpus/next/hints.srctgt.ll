; These only steer the optimiser and the linker.
; EXPECT: correct
define void @src() noipa nooutline {
  ret void
}
define void @tgt() flatten align 4 prefalign(16) {
  ret void
}
