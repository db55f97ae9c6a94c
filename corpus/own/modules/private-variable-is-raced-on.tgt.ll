@v = internal global i32 0
define void @set() {
  store atomic i32 1, ptr @v monotonic, align 4
  ret void
}
define void @get() {
  %x = load i32, ptr @v, align 4, !noundef !{}
  ret void
}
