; The transform is wrong: the callee may make an object where the freed one lay.
; EXPECT: unknown
declare ptr @get()
declare void @free(ptr)
define i1 @src(ptr %p) {
  store i8 0, ptr %p
  call void @free(ptr %p)
  %q = call ptr @get()
  store i8 0, ptr %q
  %same = icmp eq ptr %p, %q
  ret i1 %same
}
define i1 @tgt(ptr %p) {
  store i8 0, ptr %p
  call void @free(ptr %p)
  %q = call ptr @get()
  store i8 0, ptr %q
  %same = icmp eq ptr %p, %q
  ret i1 false
}
