; EXPECT: incorrect
; One poison byte makes the whole integer poison. InstCombine does this to small copies.
define void @src(ptr %to) {
  %a = alloca i16
  store i8 1, ptr %a
  %b = getelementptr i8, ptr %a, i64 1
  store i8 poison, ptr %b
  call void @llvm.memcpy(ptr %to, ptr %a, i64 2, i1 false)
  ret void
}

define void @tgt(ptr %to) {
  %a = alloca i16
  store i8 1, ptr %a
  %b = getelementptr i8, ptr %a, i64 1
  store i8 poison, ptr %b
  %v = load i16, ptr %a
  store i16 %v, ptr %to, align 1
  ret void
}
