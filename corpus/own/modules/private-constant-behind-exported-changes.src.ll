; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Other modules can load @p and read @a through it, which holds 1 and then 2.
@a = private constant i32 1
@p = constant ptr @a
define i32 @f() {
  ret i32 1
}
