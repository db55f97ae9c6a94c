; The transform is wrong: the copy may give the pointer that was just stored.
; EXPECT: unknown
define i8 @src() {
  %a = alloca i8
  %from = alloca ptr
  %to = alloca ptr
  store i8 2, ptr %a
  store ptr %a, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 true)
  %p = load ptr, ptr %to
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  %from = alloca ptr
  %to = alloca ptr
  store i8 3, ptr %a
  store ptr %a, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 true)
  %p = load ptr, ptr %to
  %v = load i8, ptr %p
  ret i8 %v
}
