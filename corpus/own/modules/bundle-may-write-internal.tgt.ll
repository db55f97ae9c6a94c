@v = internal global i32 0

define void @set() {
  store i32 1, ptr @v
  ret void
}

define internal void @empty() {
  ret void
}

define i32 @get() {
  store i32 0, ptr @v
  call void @empty() [ "state"() ]
  ret i32 0
}
