; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The constructor no longer runs.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
declare void @g()
define internal void @init() {
  call void @g()
  ret void
}
define void @f() {
  ret void
}
