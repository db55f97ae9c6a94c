; The count is one short if the end is not at an element.
; EXPECT: incorrect
declare void @use(i32)
define void @src(ptr noundef %start, ptr noundef %end) {
entry:
  %any = icmp ult ptr %start, %end
  br i1 %any, label %loop, label %done
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt(ptr noundef %start, ptr noundef %end) {
entry:
  %any = icmp ult ptr %start, %end
  br i1 %any, label %count, label %done
count:
  %from = ptrtoint ptr %start to i64
  %to = ptrtoint ptr %end to i64
  %bytes = sub i64 %to, %from
  %last = add i64 %bytes, -4
  %bit = and i64 %last, 4
  %odd = icmp eq i64 %bit, 0
  br i1 %odd, label %first, label %pairs
first:
  %next0 = getelementptr inbounds i32, ptr %start, i64 1
  %v0 = load i32, ptr %start
  call void @use(i32 %v0)
  %one = icmp ult i64 %last, 4
  br i1 %one, label %done, label %pairs
pairs:
  %rest = phi ptr [ %start, %count ], [ %next0, %first ]
  br label %loop
loop:
  %p = phi ptr [ %rest, %pairs ], [ %next2, %loop ]
  %next1 = getelementptr inbounds i32, ptr %p, i64 1
  %v1 = load i32, ptr %p
  call void @use(i32 %v1)
  %next2 = getelementptr inbounds i32, ptr %next1, i64 1
  %v2 = load i32, ptr %next1
  call void @use(i32 %v2)
  %more = icmp ult ptr %next2, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
