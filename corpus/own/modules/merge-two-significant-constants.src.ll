; Both of the dropped constants have significant addresses, so only one may join the third.
; EXPECT: unknown
@a = internal constant i32 7
@b = internal constant i32 7
@c = internal unnamed_addr constant i32 7
declare void @take(ptr, ptr)
define void @f() {
  call void @take(ptr @a, ptr @b)
  ret void
}
