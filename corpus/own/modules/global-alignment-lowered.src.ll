; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The load promises an alignment that the target's @g no longer has, which is UB.
@g = global i32 0, align 16
define i32 @f() {
  %r = load i32, ptr @g, align 16
  ret i32 %r
}
