; The transform is wrong: the linker may pick a body that does something.
; EXPECT: unknown
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
define weak void @start() {
  ret void
}
