; EXPECT: incorrect
; @g may read %p before it writes it, or never write it, which `initializes` rules out.
declare void @g(ptr)
define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr initializes((0, 4)) %p)
  ret void
}
