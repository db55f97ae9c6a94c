define nonnull ptr @skip_zeros(ptr nofree noundef nonnull readonly dereferenceable(1) %p) #0 {
entry:
  %byte = load i8, ptr %p, align 1
  %zero = icmp eq i8 %byte, 0
  br i1 %zero, label %again, label %done
again:
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %rest = call ptr @skip_zeros(ptr nofree noundef nonnull readonly %next) #1
  br label %done
done:
  %found = phi ptr [ %next, %again ], [ %p, %entry ]
  ret ptr %found
}
attributes #0 = { nofree nosync nounwind memory(argmem: read) }
attributes #1 = { nofree nosync nounwind memory(read) }
