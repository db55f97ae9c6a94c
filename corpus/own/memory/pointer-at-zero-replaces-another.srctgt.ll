; Two pointers that both equal null may be based on different objects, and an offset can bring the source's back into
; its own.
; EXPECT: incorrect

define i8 @src(ptr noundef %p, ptr noundef %r, i64 noundef %i) {
  %c = icmp eq ptr %p, null
  %d = icmp eq ptr %r, null
  %e = and i1 %c, %d
  br i1 %e, label %a, label %b
a:
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
b:
  ret i8 0
}

define i8 @tgt(ptr noundef %p, ptr noundef %r, i64 noundef %i) {
  %c = icmp eq ptr %p, null
  %d = icmp eq ptr %r, null
  %e = and i1 %c, %d
  br i1 %e, label %a, label %b
a:
  %q = getelementptr i8, ptr %r, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
b:
  ret i8 0
}
