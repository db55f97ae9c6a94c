; EXPECT: unknown
; LangRef allocsize: at least Args[0] bytes are assumed available. h(8) gives 4, so the target may return 8 as the
; least size (opt-22 folds it so), where the source gives at most 4.
define ptr @h(i64 %u) allocsize(0) {
  %w = add i64 %u, 0
  %r = call ptr @malloc(i64 4)
  ret ptr %r
}

declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"

define i32 @src() {
entry:
  %a = call ptr @h(i64 4)
  %s = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 true, i1 false)
  %r = trunc i64 %s to i32
  ret i32 %r
}

define i32 @tgt() {
entry:
  %a = call ptr @h(i64 8)
  %s = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 true, i1 false)
  %r = trunc i64 %s to i32
  ret i32 %r
}
