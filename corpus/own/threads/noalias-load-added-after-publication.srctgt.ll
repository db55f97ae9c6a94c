; It is wrong: a thread that acquires the pointer may free it.
; EXPECT: unknown
@gp = global ptr null
define void @src(ptr noalias %p) {
  store i32 1, ptr %p, align 4
  store atomic ptr %p, ptr @gp release, align 8
  ret void
}
define void @tgt(ptr noalias %p) {
  store i32 1, ptr %p, align 4
  store atomic ptr %p, ptr @gp release, align 8
  %v = load i32, ptr %p, align 4
  ret void
}
