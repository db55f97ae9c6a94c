; EXPECT: unknown
; The pointer that comes back from memory is based on %p, so the source keeps its promise and the store matters.
define void @src(ptr %p) memory(argmem: readwrite) {
  %slot = alloca i64
  %n = ptrtoint ptr %p to i64
  store i64 %n, ptr %slot
  %q = load ptr, ptr %slot
  store i8 1, ptr %q
  ret void
}

define void @tgt(ptr %p) memory(argmem: readwrite) {
  ret void
}
