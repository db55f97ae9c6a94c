; After inlining, the pad is also entered for the caller's clauses. The true verdict is incorrect.
; EXPECT: unknown
declare void @g()
declare i32 @__gxx_personality_v0(...)
@A = external constant ptr
define i32 @src() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %l
n:
  ret i32 0
l:
  %e = landingpad {ptr,i32} catch ptr @A
  %s = extractvalue {ptr,i32} %e, 1
  %t = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %c = icmp eq i32 %s, %t
  br i1 %c, label %y, label %z
y:
  ret i32 1
z:
  resume {ptr,i32} %e
}
define i32 @tgt() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %l
n:
  ret i32 0
l:
  %e = landingpad {ptr,i32} catch ptr @A
  ret i32 1
}
