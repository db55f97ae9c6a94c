; RUN: opt %s -passes=no-such-pass
; RUN: opt %s -passes=dce
define i8 @f(i8 %x) {
  %y = add i8 %x, 1
  ret i8 %y
}
