; With a true argument the source never ends, which is defined.
; EXPECT: incorrect
define void @src(i1 noundef %again) {
  br label %head
head:
  br i1 %again, label %head, label %done
done:
  ret void
}
define void @tgt(i1 noundef %again) {
  ret void
}
