; The first load gives poison if the loaded pointer is not dereferenceable. The source returns the second, which does
; not.
; EXPECT(dereferenceable=poison): incorrect

define ptr @src(ptr %p) {
  %a = load ptr, ptr %p, !dereferenceable !{i64 4}
  %b = load ptr, ptr %p
  ret ptr %b
}

define ptr @tgt(ptr %p) {
  %a = load ptr, ptr %p, !dereferenceable !{i64 4}
  ret ptr %a
}
