; A caller of such a function is one too.
; EXPECT: correct
; EXPECT(fence=inaccessible): correct

declare void @f() memory(inaccessiblemem: readwrite)

define void @src() {
  call void @f()
  ret void
}

define void @tgt() memory(inaccessiblemem: readwrite) {
  call void @f()
  ret void
}
