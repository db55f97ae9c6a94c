; EXPECT: incorrect
; Both attributes allow unwinding, so the source is defined.
declare void @g() noreturn willreturn

define void @src() {
  call void @g()
  ret void
}

define void @tgt() {
  unreachable
}
