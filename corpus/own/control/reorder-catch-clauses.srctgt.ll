; The selector names the first clause that matches. When @A derives from @B, a thrown @A gives 1 in the source and 2 in the target.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @g()
declare i32 @__gxx_personality_v0(...)
@A = external constant ptr
@B = external constant ptr
define i32 @src() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %ok unwind label %bad
ok:
  ret i32 0
bad:
  %l = landingpad {ptr, i32} catch ptr @A catch ptr @B
  %s = extractvalue {ptr, i32} %l, 1
  %t = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %c = icmp eq i32 %s, %t
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %ok unwind label %bad
ok:
  ret i32 0
bad:
  %l = landingpad {ptr, i32} catch ptr @B catch ptr @A
  %s = extractvalue {ptr, i32} %l, 1
  %t = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %c = icmp eq i32 %s, %t
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
