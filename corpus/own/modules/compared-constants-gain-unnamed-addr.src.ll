; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; Equal unnamed_addr constants may be merged, so the target may return true.
@a = constant i32 1
@b = constant i32 1
define i1 @f() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
}
