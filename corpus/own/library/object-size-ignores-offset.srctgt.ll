; The size counts from the pointer, so 10 is no lower bound.
define i64 @src() {
  %p = alloca [10 x i8]
  %q = getelementptr i8, ptr %p, i64 4
  %r = call i64 @llvm.objectsize(ptr %q, i1 true, i1 true, i1 false)
  ret i64 %r
}

define i64 @tgt() {
  ret i64 10
}
; EXPECT: incorrect
