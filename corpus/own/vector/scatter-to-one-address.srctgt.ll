; The last lane is stored last.
define void @src(ptr noundef %p, <2 x i8> %v) {
  %all = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  call void @llvm.masked.scatter(<2 x i8> %v, <2 x ptr> align 1 %all, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt(ptr noundef %p, <2 x i8> %v) {
  %x = extractelement <2 x i8> %v, i32 1
  store i8 %x, ptr %p
  ret void
}
; EXPECT: correct
