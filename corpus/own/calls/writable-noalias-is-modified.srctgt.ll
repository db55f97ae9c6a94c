; `writable` stores its bytes back on entry, so no other pointer may read those of a `noalias` parameter.
; EXPECT: correct
define i1 @src(ptr noalias writable dereferenceable(1) %r, ptr noundef %t) {
  %v = load i8, ptr %t
  ret i1 false
}
define i1 @tgt(ptr noalias writable dereferenceable(1) %r, ptr noundef %t) {
  %v = load i8, ptr %t
  %same = icmp eq ptr %r, %t
  ret i1 %same
}
