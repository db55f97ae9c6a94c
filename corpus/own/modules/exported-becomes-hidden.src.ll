; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; A hidden symbol cannot be referenced from another shared object.
define i32 @f() {
  ret i32 1
}
