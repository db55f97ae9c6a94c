; Another thread may read the pointer before it is overwritten, and keep it.
; EXPECT: unknown
@place = global ptr null
define void @src(ptr %p) {
  store atomic ptr %p, ptr @place unordered, align 8
  store atomic ptr null, ptr @place unordered, align 8
  ret void
}
define void @tgt(ptr captures(none) %p) {
  store atomic ptr %p, ptr @place unordered, align 8
  store atomic ptr null, ptr @place unordered, align 8
  ret void
}
