; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g may be missing in the source, and then @f returns true.
declare extern_weak void @g()
define i1 @f() {
  %r = icmp eq ptr @g, null
  ret i1 %r
}
