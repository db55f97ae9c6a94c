; The hoist is valid, as nothing may write through %copy, but a value does not record that.
; EXPECT: unknown

declare ptr @same(ptr)
declare void @take(ptr)
declare void @other()

define i8 @src(ptr noalias dereferenceable(1) %p) {
  %copy = call ptr @same(ptr captures(address, read_provenance) %p)
  call void @take(ptr %copy)
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noalias dereferenceable(1) %p) {
  %copy = call ptr @same(ptr captures(address, read_provenance) %p)
  call void @take(ptr %copy)
  %v = load i8, ptr %p
  call void @other()
  ret i8 %v
}
