; EXPECT: unknown
; target_mem#: state "that cannot be accessed by any other means", so a write of target_mem1 leaves target_mem0 alone.
declare void @f()
declare i32 @n()

define i32 @src() {
  %a = call i32 @n() memory(target_mem0: read) nounwind willreturn
  call void @f() memory(target_mem1: write) nounwind willreturn
  %b = call i32 @n() memory(target_mem0: read) nounwind willreturn
  ret i32 %b
}

define i32 @tgt() {
  %a = call i32 @n() memory(target_mem0: read) nounwind willreturn
  call void @f() memory(target_mem1: write) nounwind willreturn
  %b = call i32 @n() memory(target_mem0: read) nounwind willreturn
  ret i32 %a
}
