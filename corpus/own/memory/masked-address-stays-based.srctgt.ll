; %t is based on %p by way of the mask, which is not followed.
; EXPECT: unknown
define i8 @src(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %m = and i64 %i, -8
  %t = inttoptr i64 %m to ptr
  store i8 1, ptr %t
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr noundef noalias %p) {
  %i = ptrtoint ptr %p to i64
  %m = and i64 %i, -8
  %t = inttoptr i64 %m to ptr
  store i8 1, ptr %t
  %v = load i8, ptr %p
  ret i8 %v
}
