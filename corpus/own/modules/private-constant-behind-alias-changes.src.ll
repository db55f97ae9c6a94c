; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Other modules can read @a through the alias, and it holds 1 and then 2.
@a = internal constant i32 1
@p = alias i32, ptr @a
define i32 @f() {
  ret i32 1
}
