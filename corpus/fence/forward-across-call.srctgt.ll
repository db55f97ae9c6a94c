; If the callee may have a fence, another thread may have written the byte.
; EXPECT: correct
; EXPECT(fence=inaccessible): incorrect

declare void @f() memory(inaccessiblemem: readwrite)

define i8 @src(ptr %p) {
  store i8 1, ptr %p
  call void @f()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p
  call void @f()
  ret i8 1
}
