; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; The target aborts when it is loaded.
declare void @abort()
define i32 @f() {
  ret i32 1
}
