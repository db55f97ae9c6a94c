; EXPECT: correct
; allocalign: non-power-of-2 alignments are permitted "so long as the returned pointer is null".
declare void @ui(i32)
declare ptr @aa(i64 allocalign)

define void @src() {
  %m = call ptr @aa(i64 3)
  %c = icmp eq ptr %m, null
  %z = zext i1 %c to i32
  call void @ui(i32 %z)
  ret void
}

define void @tgt() {
  %m = call ptr @aa(i64 3)
  %c = icmp eq ptr %m, null
  %z = zext i1 %c to i32
  call void @ui(i32 1)
  ret void
}
