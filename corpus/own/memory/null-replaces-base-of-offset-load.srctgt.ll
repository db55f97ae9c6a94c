; A pointer that equals null may still be based on an object, and an offset can bring it back into that object. A
; pointer based on null may access nothing.
; EXPECT: incorrect

define i8 @src(ptr noundef %p, i64 noundef %i) {
  %c = icmp eq ptr %p, null
  br i1 %c, label %a, label %b
a:
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
b:
  ret i8 0
}

define i8 @tgt(ptr noundef %p, i64 noundef %i) {
  %c = icmp eq ptr %p, null
  br i1 %c, label %a, label %b
a:
  %q = getelementptr i8, ptr null, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
b:
  ret i8 0
}
