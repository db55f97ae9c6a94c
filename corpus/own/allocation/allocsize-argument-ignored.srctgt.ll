; EXPECT: bounded
; LangRef allocsize: at least Args[0] bytes are assumed available. h(8) gives 4, so the target may return 8 as the
; least size (opt-22 folds it so), where the source gives at most 4.
define ptr @h(i64 %u) allocsize(0) {
  %r = call ptr @malloc(i64 4)
  ret ptr %r
}

declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"

define i32 @src(i32 noundef %n) {
entry:
  br label %pre
pre:
  %gi = phi i32 [ 0, %entry ], [ %g1, %pre ]
  %g1 = add i32 %gi, 1
  %gc = icmp ult i32 %g1, %n
  br i1 %gc, label %pre, label %gate
gate:
  %gm = mul i32 %g1, 1654435761
  %ge = icmp eq i32 %gm, 123456789
  br i1 %ge, label %body, label %no
no:
  ret i32 0
body:
  %a = call ptr @h(i64 4)
  %s = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 true, i1 false)
  %r = trunc i64 %s to i32
  ret i32 %r
}

define i32 @tgt(i32 noundef %n) {
entry:
  br label %pre
pre:
  %gi = phi i32 [ 0, %entry ], [ %g1, %pre ]
  %g1 = add i32 %gi, 1
  %gc = icmp ult i32 %g1, %n
  br i1 %gc, label %pre, label %gate
gate:
  %gm = mul i32 %g1, 1654435761
  %ge = icmp eq i32 %gm, 123456789
  br i1 %ge, label %body, label %no
no:
  ret i32 0
body:
  %a = call ptr @h(i64 8)
  %s = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 true, i1 false)
  %r = trunc i64 %s to i32
  ret i32 %r
}
