; The loaded pointer is based on the parameter, as one from `inttoptr` would be.
; EXPECT: unknown
define void @src(ptr %p) {
  %s = alloca ptr
  %i = ptrtoint ptr %p to i64
  store i64 %i, ptr %s
  %l = load ptr, ptr %s
  store i8 0, ptr %l
  ret void
}
define void @tgt(ptr readnone %p) {
  %s = alloca ptr
  %i = ptrtoint ptr %p to i64
  store i64 %i, ptr %s
  %l = load ptr, ptr %s
  store i8 0, ptr %l
  ret void
}
