; @hook may call the unmarked @quiet, which enters @notify a second time.
; The true verdict is incorrect.
; EXPECT: unknown
declare void @hook()
define internal void @notify(i1 noundef %loud)  {
entry:
  br i1 %loud, label %yes, label %no
yes:
  call void @hook()
  br label %no
no:
  ret void
}
define void @quiet() {
  call void @notify(i1 false)
  ret void
}
define void @start() norecurse {
  call void @notify(i1 true)
  ret void
}
