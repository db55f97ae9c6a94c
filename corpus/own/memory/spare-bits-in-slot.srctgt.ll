; Only the source defines the other seven bits. The true verdict is incorrect.
; EXPECT: unknown
define i32 @src() {
  %p=alloca i8
  store i1 1,ptr %p
  store i8 1,ptr %p
  %w=load i8,ptr %p
  %v=zext i8 %w to i32
  ret i32 %v
}
define i32 @tgt() {
  %p=alloca i8
  store i1 1,ptr %p
  %w=load i8,ptr %p
  %v=zext i8 %w to i32
  ret i32 %v
}
