; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Unreferenced globals with weak linkage may not be discarded, unlike linkonce ones.
@v = weak_odr global i32 1
define i32 @f() {
  ret i32 1
}
