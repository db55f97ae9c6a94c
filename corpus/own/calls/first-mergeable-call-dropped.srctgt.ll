; The source's second call returns what the first did, before the store. The target's only call reads memory after it.
; EXPECT(mergeable=on): incorrect
declare i8 @f() memory(read) nounwind willreturn "mergeable"

define i8 @src(ptr %p) {
  %a = call i8 @f()
  store i8 1, ptr %p
  %b = call i8 @f()
  ret i8 %b
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p
  %b = call i8 @f()
  ret i8 %b
}
