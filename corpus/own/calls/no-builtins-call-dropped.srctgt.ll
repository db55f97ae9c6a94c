; EXPECT: incorrect
; Under "no-builtins" @strlen is an unknown function, which may have effects.
declare i64 @strlen(ptr)
define void @src(ptr %p) "no-builtins" {
  %n = call i64 @strlen(ptr %p)
  ret void
}

define void @tgt(ptr %p) "no-builtins" {
  ret void
}
