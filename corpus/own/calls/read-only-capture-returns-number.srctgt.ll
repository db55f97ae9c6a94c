; The hoist is valid, as %n gives no right to write, but a returned number may be taken for an exposed address.
; EXPECT: unknown

declare i64 @number(ptr)
declare void @take(i64)
declare void @other()

define i8 @src(ptr noalias dereferenceable(1) %p) {
  %n = call i64 @number(ptr captures(address, read_provenance) %p)
  call void @take(i64 %n)
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noalias dereferenceable(1) %p) {
  %n = call i64 @number(ptr captures(address, read_provenance) %p)
  call void @take(i64 %n)
  %v = load i8, ptr %p
  call void @other()
  ret i8 %v
}
