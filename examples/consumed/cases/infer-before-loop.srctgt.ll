; The attribute may not be added where a callee frees the object later, however many rounds come first.
; EXPECT(consumed=gone): incorrect
; EXPECT(consumed=readable): incorrect

declare void @keep(ptr) nofree nosync
declare void @free(ptr)

define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @src(ptr %p, i8 noundef %n) {
entry:
  call void @keep(ptr %p)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @release(ptr %p)
  ret void
}

define void @tgt(ptr %p, i8 noundef %n) {
entry:
  call void @keep(ptr "consumed" %p)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @release(ptr %p)
  ret void
}
