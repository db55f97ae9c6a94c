; EXPECT: unknown
; Arguable. `inbounds` keeps %a in the one object that %p is based on, so both bytes are in it. The counterexample
; puts them in two adjacent objects.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src(i64 noundef %z) {
entry:
  %p = inttoptr i64 %z to ptr
  store i8 0, ptr %p
  %a = getelementptr inbounds i8, ptr %p, i64 1
  store i8 0, ptr %a
  ret void
}

define void @tgt(i64 noundef %z) {
entry:
  %p = inttoptr i64 %z to ptr
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false)
  ret void
}
