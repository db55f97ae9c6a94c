; The second call may keep a copy that @other writes through.
; EXPECT: incorrect

declare void @peek(ptr)
declare void @other()

define i8 @src(ptr noalias dereferenceable(1) %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  call void @peek(ptr readonly %p)
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noalias dereferenceable(1) %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  call void @peek(ptr readonly %p)
  %v = load i8, ptr %p
  call void @other()
  ret i8 %v
}
