; An optimisation attribute may be dropped, even where the byte was poison.
; EXPECT: correct
define void @src(ptr initializes((0, 1)) dereferenceable(1) %p) {
  ret void
}
define void @tgt(ptr dereferenceable(1) %p) {
  ret void
}
