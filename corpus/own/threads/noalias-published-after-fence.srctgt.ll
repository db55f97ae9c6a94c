; It is wrong: a thread that acquires @gp reads 5 and not 1.
; EXPECT: unknown
@fl = global i32 0
@gp = global ptr null
define i32 @src(ptr noalias %p) {
  store i32 1, ptr %p, align 4
  fence release
  store atomic ptr %p, ptr @gp monotonic, align 8
  %y = load atomic i32, ptr @fl acquire, align 4
  store i32 2, ptr %p, align 4
  ret i32 %y
}
define i32 @tgt(ptr noalias %p) {
  store i32 5, ptr %p, align 4
  fence release
  store atomic ptr %p, ptr @gp monotonic, align 8
  %y = load atomic i32, ptr @fl acquire, align 4
  store i32 2, ptr %p, align 4
  ret i32 %y
}
