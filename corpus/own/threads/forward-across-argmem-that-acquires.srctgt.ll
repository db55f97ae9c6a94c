; Another thread may store to the variable between the release and the acquire.
; EXPECT: incorrect
@g = global i32 0
define i32 @wait(ptr %flag) memory(argmem: readwrite) {
  store atomic i32 1, ptr %flag release, align 4
  %v = load atomic i32, ptr %flag acquire, align 4
  ret i32 %v
}
define i32 @src(ptr %flag) {
  store i32 1, ptr @g
  %seen = call i32 @wait(ptr %flag)
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt(ptr %flag) {
  store i32 1, ptr @g
  %seen = call i32 @wait(ptr %flag)
  %v = load i32, ptr @g
  ret i32 1
}
