; The variable is internal, its address does not escape, and the only store writes its initial value. It is always null.
; The true verdict is correct.
; EXPECT: unknown
@handle = internal global ptr null
declare void @release(ptr)
define void @shut() {
entry:
  %h = load ptr, ptr @handle
  %none = icmp eq ptr %h, null
  br i1 %none, label %done, label %close
close:
  call void @release(ptr %h)
  store ptr null, ptr @handle
  br label %done
done:
  ret void
}
