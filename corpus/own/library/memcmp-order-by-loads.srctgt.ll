; A little-endian word compares its last byte first.
declare i32 @memcmp(ptr, ptr, i64)

define i1 @src(ptr %p, ptr %q) {
  %c = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

define i1 @tgt(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 1
  %b = load i32, ptr %q, align 1
  %r = icmp ult i32 %a, %b
  ret i1 %r
}
; EXPECT: incorrect
