; A later callee can only read through the copy that @peek keeps, and `noalias` rules out any other pointer.
; EXPECT: correct

declare void @peek(ptr)
declare void @other()

define i8 @src(ptr noalias dereferenceable(1) %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noalias dereferenceable(1) %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  %v = load i8, ptr %p
  call void @other()
  ret i8 %v
}
