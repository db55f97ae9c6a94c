; EXPECT: incorrect
; After two zeros the source returns %p + 2, and the target %p + 1. This is what `opt -passes=attributor` gives.
define ptr @skip_zeros(ptr %p) {
entry:
  %byte = load i8, ptr %p
  %zero = icmp eq i8 %byte, 0
  br i1 %zero, label %again, label %done
again:
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %rest = call ptr @skip_zeros(ptr %next)
  br label %done
done:
  %found = phi ptr [ %rest, %again ], [ %p, %entry ]
  ret ptr %found
}
