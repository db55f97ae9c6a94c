; %t is based on %p.
; EXPECT: correct
define i8 @src(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %t = inttoptr i64 %i to ptr
  %v = load i8, ptr %t
  ret i8 %v
}
define i8 @tgt(ptr noundef %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %t = inttoptr i64 %i to ptr
  %v = load i8, ptr %t
  ret i8 %v
}
