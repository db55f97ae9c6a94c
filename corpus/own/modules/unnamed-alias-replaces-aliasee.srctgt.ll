; An `unnamed_addr` alias has the contents of its aliasee, and perhaps another address.
; The true verdict is incorrect.
; EXPECT: unknown
@value = constant i8 1
@name = private unnamed_addr alias i8, ptr @value

define ptr @src() {
  ret ptr @value
}

define ptr @tgt() {
  ret ptr @name
}
