; EXPECT: unknown
; LangRef: deopt bundles "make the call sites they're attached to at least readonly. They read ... the entire visible
; heap".
define void @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %u = call ptr @malloc(i64 4) ["deopt"()]
  store ptr %u, ptr %q
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  %u = call ptr @malloc(i64 4) ["deopt"()]
  store ptr %u, ptr %q
  store i32 2, ptr %p
  ret void
}

declare ptr @malloc(i64)
