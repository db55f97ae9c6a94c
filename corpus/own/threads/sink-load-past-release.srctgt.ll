; The release lets another thread take the lock and write @data. A plain load after it races and gives undef.
; The true verdict is incorrect.
; EXPECT: unknown
@data = global i32 0
@lock = global i32 0
define i32 @src() {
  %v = load i32, ptr @data
  store atomic i32 0, ptr @lock release, align 4
  ret i32 %v
}
define i32 @tgt() {
  store atomic i32 0, ptr @lock release, align 4
  %v = load i32, ptr @data
  ret i32 %v
}
