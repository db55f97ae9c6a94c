; Nothing reads what is copied.
; EXPECT: correct
@g = internal global [8 x i8] zeroinitializer
define void @f(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %p, i64 8, i1 false)
  ret void
}
