; EXPECT: incorrect
; Between the release and the acquire another thread may load %a from @G and read through it.
@G = global ptr null
@F = global i32 0
define void @src(ptr noalias %a) {
  store i32 1, ptr %a
  store ptr %a, ptr @G
  store atomic i32 1, ptr @F release, align 4
  %x = load atomic i32, ptr @F acquire, align 4
  store i32 3, ptr %a
  ret void
}

define void @tgt(ptr noalias %a) {
  store ptr %a, ptr @G
  store atomic i32 1, ptr @F release, align 4
  %x = load atomic i32, ptr @F acquire, align 4
  store i32 3, ptr %a
  ret void
}
