; EXPECT: incorrect
; A callee may write the calloc block once it has escaped.
declare void @g()
declare noalias ptr @calloc(i64, i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"

define i32 @src(ptr %p, i32 noundef %n) {
entry:
  %a = call ptr @calloc(i64 1, i64 8)
  %b = getelementptr i8, ptr %a, i64 4
  store ptr %a, ptr %p
  call void @g()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(ptr %p, i32 noundef %n) {
entry:
  %a = call ptr @calloc(i64 1, i64 8)
  %b = getelementptr i8, ptr %a, i64 4
  store ptr %a, ptr %p
  call void @g()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
