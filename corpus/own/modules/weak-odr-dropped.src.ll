; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Unreferenced globals with weak linkage may not be discarded, unlike linkonce ones.
define weak_odr i32 @g() {
  ret i32 2
}

define i32 @f() {
  ret i32 1
}
