; After inlining, the caller's pad tests this selector. The true verdict is incorrect.
; EXPECT: unknown
declare void @g()
declare i32 @__gxx_personality_v0(...)
define i32 @src() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %l
n:
  ret i32 0
l:
  %e = landingpad {ptr,i32} cleanup
  resume {ptr,i32} %e
}
define i32 @tgt() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %l
n:
  ret i32 0
l:
  %e = landingpad {ptr,i32} cleanup
  %f = insertvalue {ptr,i32} %e, i32 77, 1
  resume {ptr,i32} %f
}
