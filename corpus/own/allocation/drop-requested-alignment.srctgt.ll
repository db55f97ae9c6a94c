; The source gives a block aligned to %a, such as 4096. malloc does not.
; The true verdict is incorrect.
; EXPECT: unknown
declare ptr @aligned_alloc(i64, i64)
declare ptr @malloc(i64)
define ptr @src(i64 noundef %a) {
  %p = call ptr @aligned_alloc(i64 %a, i64 4096)
  ret ptr %p
}
define ptr @tgt(i64 noundef %a) {
  %p = call ptr @malloc(i64 4096)
  ret ptr %p
}
