; The first call reads poison, so it cannot stand for the second.
; EXPECT: unknown
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
define i32 @src(ptr noundef %p) {
  %a = call i32 @peek(ptr writeonly %p)
  %b = call i32 @peek(ptr %p)
  ret i32 %b
}
define i32 @tgt(ptr noundef %p) {
  %a = call i32 @peek(ptr writeonly %p)
  ret i32 %a
}
