declare void @work()
declare i32 @one(...)
declare i32 @other(...)

define void @outer() personality ptr @one {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
