; EXPECT: incorrect
; The callee can follow the pointer in its copy and read %a, which the target leaves uninitialised.
declare i32 @rd(ptr) memory(read) nounwind willreturn
define i32 @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  %r = call i32 @rd(ptr byval(ptr) %b)
  ret i32 %r
}

define i32 @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  %r = call i32 @rd(ptr byval(ptr) %b)
  ret i32 %r
}
