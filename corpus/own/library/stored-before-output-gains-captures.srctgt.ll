; %p is left in @g. The rewritten output call keeps that counterexample from being certain.
; EXPECT: unknown

target triple = "x86_64-unknown-linux-gnu"

@g = global ptr null
@A = constant [2 x i8] c"A\00"

declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
declare void @other()

define void @src(ptr %p) {
  store ptr %p, ptr @g
  call i32 (ptr, ...) @printf(ptr @A)
  call void @other()
  ret void
}

define void @tgt(ptr captures(none) %p) {
  store ptr %p, ptr @g
  call i32 @putchar(i32 65)
  call void @other()
  ret void
}
