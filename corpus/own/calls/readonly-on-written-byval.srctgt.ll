; The attributes of a call and of its callee both apply to the parameter.
; EXPECT: incorrect
define void @clear(ptr byval(i8) %p) {
  store i8 0, ptr %p
  ret void
}
define void @src(ptr %p) {
  call void @clear(ptr byval(i8) %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @clear(ptr readonly byval(i8) %p)
  ret void
}
