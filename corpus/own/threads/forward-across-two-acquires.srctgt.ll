; The transform is correct: a write that an acquire shows would race with the store.
; EXPECT: unknown
@flag = global i8 0
@data = global i8 0
define i8 @src() {
  store i8 1, ptr @data
  %a = load atomic i8, ptr @flag acquire, align 1
  %b = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @data
  ret i8 %v
}
define i8 @tgt() {
  store i8 1, ptr @data
  %a = load atomic i8, ptr @flag acquire, align 1
  %b = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @data
  ret i8 1
}
