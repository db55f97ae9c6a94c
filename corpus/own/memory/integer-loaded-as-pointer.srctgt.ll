; EXPECT: correct
; The load acts as `inttoptr`.
define ptr @src(i64 noundef %x) {
  %r = inttoptr i64 %x to ptr
  ret ptr %r
}

define ptr @tgt(i64 noundef %x) {
  %a = alloca i64
  store i64 %x, ptr %a
  %r = load ptr, ptr %a, align 4
  ret ptr %r
}
