; The source must not copy the target's `freeze`, so it chooses its own addresses too. The target's two objects never
; share an address, even where the failure under the first guess mentions only one of them.
; EXPECT: correct

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @use(i1) memory(inaccessiblemem: readwrite) nosync nofree nounwind willreturn
declare void @keep(ptr)
declare void @fill(ptr captures(none), ptr captures(none)) nofree nosync

define i32 @src(i1 noundef %c, i32 noundef %k) {
entry:
  %square = mul i32 %k, %k
  %any = freeze i1 poison
  call void @use(i1 %any)
  %a = call ptr @malloc(i64 4)
  %b = call ptr @malloc(i64 4)
  store i32 1, ptr %a, align 1
  store i32 2, ptr %b, align 1
  call void @keep(ptr %a)
  store i32 3, ptr %a, align 1
  call void @fill(ptr %a, ptr %b)
  br i1 %c, label %then, label %exit
then:
  %v = load i32, ptr %a, align 1
  br label %exit
exit:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @tgt(i1 noundef %c, i32 noundef %k) {
  %square = mul i32 %k, %k
  %any = freeze i1 poison
  %rare = icmp eq i32 %square, 1522756
  %other = xor i1 %any, %rare
  call void @use(i1 %other)
  %a = call ptr @malloc(i64 4)
  %b = call ptr @malloc(i64 4)
  store i32 1, ptr %a, align 1
  store i32 2, ptr %b, align 1
  call void @keep(ptr %a)
  store i32 3, ptr %a, align 1
  call void @fill(ptr %a, ptr %b)
  %v = load i32, ptr %a, align 1
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
