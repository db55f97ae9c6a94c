; A callee's result may be its own allocation, with or without noalias.
; EXPECT: incorrect
; EXPECT(nofree-scope=all-but-own): incorrect

declare ptr @make() nofree nosync
declare void @free(ptr)

define i1 @src() nofree {
  %p = call ptr @make()
  call void @free(ptr %p)
  %none = icmp eq ptr %p, null
  ret i1 %none
}

define i1 @tgt() nofree {
  %p = call ptr @make()
  call void @free(ptr %p)
  ret i1 true
}
