; A callee may free an object, whose address a new block may then have.
; EXPECT: incorrect
target triple="x86_64-unknown-linux-gnu"
declare void @h(ptr)
declare ptr @malloc(i64)
define i32 @src(ptr %p,ptr %q,i32 %x,i1 %c) {
  store i32 1, ptr %p
  call void @h(ptr %p)
  %b=call ptr @malloc(i64 4)
  call void @h(ptr %b)
  %z=icmp eq ptr %p,%b
  ret i32 0
}
define i32 @tgt(ptr %p,ptr %q,i32 %x,i1 %c) {
  store i32 1, ptr %p
  call void @h(ptr %p)
  %b=call ptr @malloc(i64 4)
  call void @h(ptr %b)
  %z=icmp eq ptr %p,%b
  %v=zext i1 %z to i32
  ret i32 %v
}
