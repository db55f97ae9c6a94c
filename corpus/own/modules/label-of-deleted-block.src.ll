; EXPECT: unknown
; Nothing can jump to the label, so LLVM may replace it by any address. That is not modelled.
@label = private constant ptr blockaddress(@f, %next)

define ptr @f() {
  br label %next
next:
  ret ptr @label
}
