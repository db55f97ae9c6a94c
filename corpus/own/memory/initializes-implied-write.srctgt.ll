; EXPECT: unknown
; LangRef, initializes: "if the function returns normally, write an undef value to all bytes that are part of the
; range and have not been marked as initialized". The source writes these bytes too, so there is no new race.
define void @src(ptr noalias initializes((0,4)) align 4 %p, i1 noundef %c) {
  br i1 %c, label %t, label %u
t:
  store i32 1, ptr %p
  br label %u
u:
  ret void
}
define void @tgt(ptr noalias initializes((0,4)) align 4 %p, i1 noundef %c) {
  store i32 1, ptr %p
  ret void
}

