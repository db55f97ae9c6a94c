; A write that the acquire shows would race with the source's load.
; EXPECT: correct
define i32 @src(ptr noundef %p, ptr noundef %lock) {
  %v = load i32, ptr %p
  %l = load atomic i32, ptr %lock acquire, align 4
  ret i32 %v
}
define i32 @tgt(ptr noundef %p, ptr noundef %lock) {
  %l = load atomic i32, ptr %lock acquire, align 4
  %v = load i32, ptr %p
  ret i32 %v
}
