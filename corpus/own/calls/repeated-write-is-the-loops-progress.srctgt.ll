; The transform is incorrect, but no execution ends. The call in the loop may synchronise, so the source is defined.
declare void @w(ptr) memory(argmem: write) nounwind willreturn
define void @src(ptr noundef %p) mustprogress {
e:
  call void @w(ptr %p)
  br label %l
l:
  call void @w(ptr %p)
  br label %l
}
define void @tgt(ptr noundef %p) mustprogress {
  call void @w(ptr %p)
  unreachable
}
; EXPECT: unknown
