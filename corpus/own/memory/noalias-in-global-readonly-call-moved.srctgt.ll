; EXPECT: incorrect
; @rd0 can load %a from @G and read through it: 1 in the source and 3 in the target.
declare i32 @rd0() memory(read) nounwind willreturn
@G = global ptr null
define i32 @src(ptr noalias %a) {
  store ptr %a, ptr @G
  store i32 1, ptr %a
  %r = call i32 @rd0()
  store i32 3, ptr %a
  ret i32 %r
}

define i32 @tgt(ptr noalias %a) {
  store ptr %a, ptr @G
  store i32 3, ptr %a
  %r = call i32 @rd0()
  ret i32 %r
}
