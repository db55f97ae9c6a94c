; The function frees only a new object, which the callee may have had another thread allocate.
; EXPECT: correct
; EXPECT(nofree-scope=all-but-own): incorrect

declare noalias ptr @receive() nofree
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
