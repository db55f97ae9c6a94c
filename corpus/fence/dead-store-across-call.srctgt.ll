; If the callee may have a fence, another thread may see the first store.
; EXPECT: correct
; EXPECT(fence=inaccessible): incorrect

declare void @f() memory(inaccessiblemem: readwrite) nounwind willreturn

define void @src(ptr %p) {
  store i8 1, ptr %p
  call void @f()
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void @f()
  store i8 2, ptr %p
  ret void
}
