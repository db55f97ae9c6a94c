; EXPECT: incorrect
; EXPECT(mergeable=on): unknown
; The transform is incorrect, but the model cannot show that.
; A byval argument is the copy, which holds 1 and then 2, so the calls do not have equal arguments.
declare i32 @mb(ptr byval(i32)) "mergeable"
define i32 @src(ptr noundef %p) {
  store i32 1, ptr %p
  %x = call i32 @mb(ptr byval(i32) %p)
  store i32 2, ptr %p
  %y = call i32 @mb(ptr byval(i32) %p)
  ret i32 %y
}

define i32 @tgt(ptr noundef %p) {
  store i32 1, ptr %p
  %x = call i32 @mb(ptr byval(i32) %p)
  store i32 2, ptr %p
  ret i32 %x
}
