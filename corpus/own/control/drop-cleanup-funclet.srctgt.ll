; The cleanup makes a call when @work unwinds.
declare i32 @handler(...)
declare void @work()
declare void @tidy()

define void @src() personality ptr @handler {
  invoke void @work() to label %done unwind label %pad
pad:
  %token = cleanuppad within none []
  call void @tidy() [ "funclet"(token %token) ]
  cleanupret from %token unwind to caller
done:
  ret void
}

define void @tgt() personality ptr @handler {
  call void @work()
  ret void
}
; EXPECT: incorrect
