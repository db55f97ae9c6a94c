; EXPECT: unsupported
; errnomem "refers to accesses to the errno variable", so the call may overwrite @errno.
declare void @f()
@errno = external global i32

define i32 @src() {
  store i32 0, ptr @errno
  call void @f() memory(errnomem: write) nounwind willreturn
  %b = load i32, ptr @errno
  ret i32 %b
}

define i32 @tgt() {
  store i32 0, ptr @errno
  call void @f() memory(errnomem: write) nounwind willreturn
  %b = load i32, ptr @errno
  ret i32 0
}
