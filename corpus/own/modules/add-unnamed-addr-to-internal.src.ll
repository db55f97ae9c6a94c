; unnamed_addr lets the two constants merge, so the callee may get one address twice. constmerge does that.
; The true verdict is not correct.
; EXPECT: unknown
declare void @reg(ptr, ptr)
define void @f() {
  call void @reg(ptr @a, ptr @b)
  ret void
}
@a = internal constant i8 0
@b = internal constant i8 0
