; Whichever callee freed the object, the store would be UB in the source too.
; EXPECT: correct
declare void @keep(ptr) nounwind willreturn nosync
declare void @work() nounwind willreturn nosync
define void @src(ptr noundef %p) {
  call void @keep(ptr %p)
  call void @work()
  store i8 1, ptr %p
  ret void
}
define void @tgt(ptr noundef nofree %p) {
  call void @keep(ptr %p)
  call void @work()
  store i8 1, ptr %p
  ret void
}
