; Nothing can write through a copy that has only read provenance.
; EXPECT: correct

declare void @peek(ptr)
declare void @other()

define void @src(ptr %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  call void @other()
  ret void
}

define void @tgt(ptr readonly %p) {
  call void @peek(ptr readonly captures(address, read_provenance) %p)
  call void @other()
  ret void
}
