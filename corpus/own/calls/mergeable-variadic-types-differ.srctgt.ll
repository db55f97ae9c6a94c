; EXPECT: incorrect
; EXPECT(mergeable=on): unknown
; The transform is incorrect, but the model cannot show that.
; i32 0 and float 0.0 are not equal arguments, so the second call is made.
declare void @v(...) "mergeable"
define void @src() {
  call void (...) @v(i32 0)
  call void (...) @v(float 0.0)
  ret void
}

define void @tgt() {
  call void (...) @v(i32 0)
  ret void
}
