; A thread that acquires the pointer may write through it.
; EXPECT: incorrect
@gp = global ptr null
define i32 @src(ptr noalias %p) {
  %v = load i32, ptr %p, align 4
  store atomic ptr %p, ptr @gp release, align 8
  ret i32 %v
}
define i32 @tgt(ptr noalias %p) {
  store atomic ptr %p, ptr @gp release, align 8
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
