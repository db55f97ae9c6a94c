; EXPECT: unknown
; A call with an unknown bundle has unknown effects on the heap, so @set may run during it.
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
  %r = load i32, ptr @v
  ret i32 %r
}
