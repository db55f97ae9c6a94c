; The transform is correct: the two may stay apart, though the target then has only one.
; EXPECT: unknown
@one = internal unnamed_addr constant i8 1
@other = internal unnamed_addr constant i8 1
define ptr @f() {
  %same = icmp eq ptr @one, @other
  %r = select i1 %same, ptr null, ptr @one
  ret ptr %r
}
