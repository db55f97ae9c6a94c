; EXPECT: incorrect
; If %out lies just after %in, the source reads what it has written.
define void @src(ptr noundef %out, ptr noundef %in, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i16, ptr %in, i64 %i
  %old = load i16, ptr %from
  %new = xor i16 %old, 1
  %to = getelementptr inbounds i16, ptr %out, i64 %i
  store i16 %new, ptr %to
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}
define void @tgt(ptr noundef %out, ptr noundef %in, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %count
count:
  %few = icmp ult i64 %n, 4
  br i1 %few, label %rest, label %overlap
overlap:
  %a = ptrtoint ptr %out to i64
  %b = ptrtoint ptr %in to i64
  %gap = sub i64 %a, %b
  %near = icmp ult i64 %gap, 8
  %whole = and i64 %n, -4
  br i1 false, label %rest, label %wide
wide:
  %v = phi i64 [ 0, %overlap ], [ %w, %wide ]
  %wide.from = getelementptr inbounds i16, ptr %in, i64 %v
  %wide.old = load <4 x i16>, ptr %wide.from, align 2
  %wide.new = xor <4 x i16> %wide.old, splat (i16 1)
  %wide.to = getelementptr inbounds i16, ptr %out, i64 %v
  store <4 x i16> %wide.new, ptr %wide.to, align 2
  %w = add nuw i64 %v, 4
  %wide.last = icmp eq i64 %w, %whole
  br i1 %wide.last, label %middle, label %wide
middle:
  %all = icmp eq i64 %n, %whole
  br i1 %all, label %done, label %rest
rest:
  %start = phi i64 [ 0, %count ], [ 0, %overlap ], [ %whole, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %from = getelementptr inbounds i16, ptr %in, i64 %i
  %old = load i16, ptr %from
  %new = xor i16 %old, 1
  %to = getelementptr inbounds i16, ptr %out, i64 %i
  store i16 %new, ptr %to
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}
