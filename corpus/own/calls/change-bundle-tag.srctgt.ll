; An unknown bundle may mean anything.
; EXPECT: unknown
declare void @g()
define void @src() {
  call void @g() [ "a"() ]
  ret void
}
define void @tgt() {
  call void @g() [ "b"() ]
  ret void
}
