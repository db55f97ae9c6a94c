; An allocation that is only freed may be left out.
@tag = external global i8
declare ptr @_ZnwmRKSt9nothrow_t(i64, ptr)
declare void @_ZdlPv(ptr)

define i1 @src() {
  %p = call ptr @_ZnwmRKSt9nothrow_t(i64 4, ptr @tag)
  %r = icmp eq ptr %p, null
  call void @_ZdlPv(ptr %p)
  ret i1 %r
}

define i1 @tgt() {
  ret i1 false
}
; EXPECT: correct
