; A nosync callee must have allocated the object itself.
; EXPECT: correct
; EXPECT(nofree-scope=all-but-own): correct

declare noalias ptr @receive() nofree nosync
declare void @free(ptr)

define void @src() {
  %p = call ptr @receive()
  call void @free(ptr %p)
  ret void
}

define void @tgt() nofree {
  %p = call ptr @receive()
  call void @free(ptr %p)
  ret void
}
