; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The variable must be emitted in its section, where it makes @f run at start-up.
@i = global ptr @f, section ".init_array"
define i32 @f() {
  ret i32 1
}
