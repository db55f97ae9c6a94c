; EXPECT: unknown
; If the load acts as `ptrtoint`, @e may write the slot.
@G = global i64 0
declare void @e()

define i8 @src() {
  %s = alloca i8
  %b = alloca ptr
  store ptr %s, ptr %b
  %i = load i64, ptr %b
  store i64 %i, ptr @G
  store i8 1, ptr %s
  call void @e()
  %v = load i8, ptr %s
  ret i8 %v
}

define i8 @tgt() {
  %s = alloca i8
  %b = alloca ptr
  store ptr %s, ptr %b
  %i = load i64, ptr %b
  store i64 %i, ptr @G
  store i8 1, ptr %s
  call void @e()
  ret i8 1
}
