; A masked store keeps each lane in its place.
define void @src(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.store(<2 x i8> %v, ptr %p, <2 x i1> <i1 false, i1 true>)
  ret void
}

define void @tgt(ptr %p, <2 x i8> %v) {
  %x = extractelement <2 x i8> %v, i32 1
  store i8 %x, ptr %p
  ret void
}
; EXPECT: incorrect
