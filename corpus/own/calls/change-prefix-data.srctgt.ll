; Other code may read the bytes before the function.
; EXPECT: unsupported
define void @src() prefix i32 1 {
  ret void
}
define void @tgt() prefix i32 2 {
  ret void
}
