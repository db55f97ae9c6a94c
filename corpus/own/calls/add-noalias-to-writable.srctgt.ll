; The store that `writable` implies conflicts with a read through the other pointer.
; EXPECT: incorrect
define i8 @src(ptr writable dereferenceable(1) %r, ptr noundef %t) {
  %v = load i8, ptr %t
  ret i8 %v
}
define i8 @tgt(ptr noalias writable dereferenceable(1) %r, ptr noundef %t) {
  %v = load i8, ptr %t
  ret i8 %v
}
