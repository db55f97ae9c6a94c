; EXPECT: incorrect
; Operand Bundles: the operands of an unknown bundle escape in unknown ways before control reaches the callee.
declare void @g()
define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @g() [ "foo"(ptr %a) ]
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @g() [ "foo"(ptr %a) ]
  %r = load i8, ptr %a
  ret i8 0
}
