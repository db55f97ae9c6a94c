; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The module-level assembly defines a symbol that the target lacks.
module asm ".globl h; h: ret"
define i32 @f() {
  ret i32 1
}
