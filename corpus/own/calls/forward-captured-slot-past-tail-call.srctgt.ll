; The transform is correct: a `tail` call leaves the slot alone.
; EXPECT: unknown
@kept = global ptr null
declare void @look()
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  store ptr %a, ptr @kept
  tail call void @look()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  store ptr %a, ptr @kept
  tail call void @look()
  %v = load i8, ptr %a
  ret i8 1
}
