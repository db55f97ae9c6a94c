; Only the target writes through a pointer that is based on the `readonly` parameter.
; EXPECT: unknown
define void @src(ptr noundef readonly %p, i64 noundef %n) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %n to ptr
  %same = icmp eq i64 %i, %n
  br i1 %same, label %write, label %done
write:
  store i32 1, ptr %q
  br label %done
done:
  ret void
}
define void @tgt(ptr noundef readonly %p, i64 noundef %n) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %same = icmp eq i64 %i, %n
  br i1 %same, label %write, label %done
write:
  store i32 1, ptr %q
  br label %done
done:
  ret void
}
