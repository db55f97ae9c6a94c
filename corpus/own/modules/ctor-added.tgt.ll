declare void @abort()
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @abort, ptr null }]
define i32 @f() {
  ret i32 1
}
