; A block that is reallocated may keep its address.
; EXPECT: incorrect
target triple="x86_64-unknown-linux-gnu"
@T=global [4 x i32] zeroinitializer
declare ptr @realloc(ptr,i64)
define i32 @src(ptr %p,ptr %q,i32 %x,i1 %c) {
  store i32 1, ptr %p
  %b=call ptr @realloc(ptr %p,i64 4)
  store ptr %b,ptr @T
  %z=icmp ne ptr %p,%b
  ret i32 0
}
define i32 @tgt(ptr %p,ptr %q,i32 %x,i1 %c) {
  store i32 1, ptr %p
  %b=call ptr @realloc(ptr %p,i64 4)
  store ptr %b,ptr @T
  %z=icmp ne ptr %p,%b
  call void @llvm.assume(i1 %z)
  ret i32 0
}
