; The callee returns any odd number, so the `freeze` is needed. Under `alive2` its result is an input like that of a
; declared function, and the proof prints that assumption.
; EXPECT: incorrect
; EXPECT(alive2): correct

define i8 @odd() {
  %r = or i8 undef, 1
  ret i8 %r
}

define i8 @src() {
  %r = call i8 @odd()
  %c = icmp eq i8 %r, 0
  br i1 %c, label %zero, label %other
zero:
  ret i8 0
other:
  %s = freeze i8 %r
  ret i8 %s
}

define i8 @tgt() {
  %r = call i8 @odd()
  %c = icmp eq i8 %r, 0
  br i1 %c, label %zero, label %other
zero:
  ret i8 0
other:
  ret i8 %r
}
