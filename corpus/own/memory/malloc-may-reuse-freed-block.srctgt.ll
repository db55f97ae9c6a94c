; A new block may have the address of one that has been freed.
; EXPECT: incorrect
target triple="x86_64-unknown-linux-gnu"
declare void @h(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
define i32 @src(ptr %p,ptr %q,i32 %x,i1 %c) {
  %a=call ptr @malloc(i64 4)
  store i32 1, ptr %a
  call void @h(ptr %a)
  %i=ptrtoint ptr %a to i64
  call void @free(ptr %a)
  %b=call ptr @malloc(i64 4)
  call void @h(ptr %b)
  %j=ptrtoint ptr %b to i64
  %z=icmp eq i64 %i,%j
  ret i32 0
}
define i32 @tgt(ptr %p,ptr %q,i32 %x,i1 %c) {
  %a=call ptr @malloc(i64 4)
  store i32 1, ptr %a
  call void @h(ptr %a)
  %i=ptrtoint ptr %a to i64
  call void @free(ptr %a)
  %b=call ptr @malloc(i64 4)
  call void @h(ptr %b)
  %j=ptrtoint ptr %b to i64
  %z=icmp eq i64 %i,%j
  %v=zext i1 %z to i32
  ret i32 %v
}
