; The pad is inlined into a function with another personality.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @work()
declare i32 @one(...)
declare i32 @other(...)

define internal void @inner() personality ptr @other {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}

define void @outer() personality ptr @one {
  call void @inner()
  ret void
}
