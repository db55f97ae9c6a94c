; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Other modules can load @p and read @a through it, which starts as 1 and then as 2.
@a = internal global i32 1
@p = global ptr @a
define i32 @f() {
  ret i32 1
}
