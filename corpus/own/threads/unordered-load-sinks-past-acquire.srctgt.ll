; The transform is correct: the load only gains what happens before it.
; EXPECT: unknown
@data = global i8 0
define i8 @src() {
  %v = load atomic i8, ptr @data unordered, align 1
  fence acquire
  ret i8 %v
}
define i8 @tgt() {
  fence acquire
  %v = load atomic i8, ptr @data unordered, align 1
  ret i8 %v
}
