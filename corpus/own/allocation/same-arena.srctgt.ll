; The allocator gets the same other argument on both sides.
; EXPECT: correct
declare noalias ptr @reserve(i64, i32) allockind("alloc,uninitialized") allocsize(0)
define ptr @src(i32 noundef %a) {
  %n = mul i32 %a, 2
  %m = call ptr @reserve(i64 1, i32 %n)
  ret ptr %m
}
define ptr @tgt(i32 noundef %a) {
  %n = shl i32 %a, 1
  %m = call ptr @reserve(i64 1, i32 %n)
  ret ptr %m
}
