; @other may read the first store through the copy that @peek keeps.
; EXPECT: incorrect

declare void @peek(ptr)
declare void @other()

define void @src(ptr noalias %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  store i8 1, ptr %p
  call void @other()
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr noalias %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  call void @other()
  store i8 2, ptr %p
  ret void
}
