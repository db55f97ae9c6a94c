; The block has the alignment that was asked for.
; EXPECT: correct
declare ptr @aligned_alloc(i64, i64)
define i64 @src(i64 noundef %a) {
  %p = call ptr @aligned_alloc(i64 %a, i64 4096)
  %n = ptrtoint ptr %p to i64
  %m = add i64 %a, -1
  %low = and i64 %n, %m
  ret i64 %low
}
define i64 @tgt(i64 noundef %a) {
  %p = call ptr @aligned_alloc(i64 %a, i64 4096)
  ret i64 0
}
