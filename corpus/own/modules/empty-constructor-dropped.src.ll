; A constructor that returns at once need not run.
; EXPECT: correct
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
define void @start() {
  ret void
}
