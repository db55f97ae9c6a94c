; Another thread may read the pointer, store to the slot, and release the flag.
; EXPECT: unknown
@flag = global i32 0
@place = global ptr null
define i32 @src() {
  %slot = alloca i32
  store i32 0, ptr %slot
  fence release
  store atomic ptr %slot, ptr @place unordered, align 8
  %seen = load atomic i32, ptr @flag acquire, align 4
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt() {
  %slot = alloca i32
  store i32 0, ptr %slot
  fence release
  store atomic ptr %slot, ptr @place unordered, align 8
  %seen = load atomic i32, ptr @flag acquire, align 4
  %v = load i32, ptr %slot
  ret i32 0
}
