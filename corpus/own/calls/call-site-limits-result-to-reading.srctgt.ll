; The target writes through a copy that it limits to reading, which is UB. A value does not record that limit.
; EXPECT: unknown

declare ptr @id(ptr) memory(none) nounwind willreturn

define void @src(ptr %p) {
  %q = call ptr @id(ptr %p)
  store i8 1, ptr %q
  ret void
}

define void @tgt(ptr %p) {
  %q = call ptr @id(ptr captures(address, read_provenance) %p)
  store i8 1, ptr %q
  ret void
}
