; A fault in a `nounwind` callee still reaches the handler.
; EXPECT: unsupported
declare void @work() nounwind
declare i32 @__C_specific_handler(...)
define i1 @src() personality ptr @__C_specific_handler {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i1 true
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %failed
failed:
  ret i1 false
}
define i1 @tgt() personality ptr @__C_specific_handler {
  call void @work()
  ret i1 true
}
