; The forwarding is valid, as nothing may write through %copy, but a value does not record that.
; EXPECT: unknown

declare ptr @same(ptr)
declare void @take(ptr)

define i8 @src() {
  %s = alloca i8
  store i8 0, ptr %s
  %copy = call ptr @same(ptr captures(address, read_provenance) %s)
  store i8 1, ptr %s
  call void @take(ptr %copy)
  %v = load i8, ptr %s
  ret i8 %v
}

define i8 @tgt() {
  %s = alloca i8
  store i8 0, ptr %s
  %copy = call ptr @same(ptr captures(address, read_provenance) %s)
  store i8 1, ptr %s
  call void @take(ptr %copy)
  ret i8 1
}
