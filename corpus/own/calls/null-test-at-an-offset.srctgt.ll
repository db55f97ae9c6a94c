; The test tells whether the address is 16, which is more than whether it is null.
; EXPECT: unknown
define i1 @src(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -16
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt(ptr captures(address_is_null) %p) {
  %q = getelementptr i8, ptr %p, i64 -16
  %r = icmp eq ptr %q, null
  ret i1 %r
}
