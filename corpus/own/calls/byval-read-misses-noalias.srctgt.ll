; EXPECT: incorrect
; noalias: with %q == %p, the byval copy reads modified bytes by a pointer not based on %p, which is UB.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = call i32 @f(ptr byval(i32) align 4 %q)
  ret i32 %v
}

define i32 @tgt(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %v = call i32 @f(ptr byval(i32) align 4 %q)
  ret i32 %v
}
declare i32 @f(ptr byval(i32) align 4) memory(argmem: read)
