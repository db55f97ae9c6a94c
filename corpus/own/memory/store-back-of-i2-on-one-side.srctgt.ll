; EXPECT: correct
; Only a dead load moves.
@g = global i8 0
define void @src() {
  %a = alloca i8
  %dead = load i2, ptr %a
  %v = load i2, ptr @g
  store i2 0, ptr %a
  store i2 %v, ptr @g
  ret void
}
define void @tgt() {
  %a = alloca i8
  %v = load i2, ptr @g
  store i2 0, ptr %a
  %dead = load i2, ptr %a
  store i2 %v, ptr @g
  ret void
}
