; EXPECT: incorrect
; Another thread acquires %a from @g (release fence, monotonic store), writes it and releases @flag (Memory Model).
@g = global ptr null
@flag = global i8 0
define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  fence release
  store atomic ptr %a, ptr @g monotonic, align 8
  %f = load atomic i8, ptr @flag acquire, align 1
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  fence release
  store atomic ptr %a, ptr @g monotonic, align 8
  %f = load atomic i8, ptr @flag acquire, align 1
  %r = load i8, ptr %a
  ret i8 0
}
