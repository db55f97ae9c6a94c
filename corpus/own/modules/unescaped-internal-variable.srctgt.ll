; The variable is internal, its address never escapes, and every store to it writes true. No callee can make it false again.
; EXPECT: correct
@ready = internal global i1 false
declare void @other()
define i1 @src() {
  store i1 true, ptr @ready
  call void @other()
  %v = load i1, ptr @ready
  ret i1 %v
}
define i1 @tgt() {
  store i1 true, ptr @ready
  call void @other()
  ret i1 true
}
