; The constants are merged, and the unused one is left for a later pass.
; The true verdict is correct.
; EXPECT: unknown
@one = internal unnamed_addr constant i8 1
@other = internal unnamed_addr constant i8 1

define ptr @get() {
  ret ptr @other
}
