; An argument's object was there before the call, whatever the function has synchronised with.
; EXPECT: correct
; EXPECT(nofree-scope=all-but-own): correct

declare void @free(ptr)

define i1 @src(ptr %p) nofree {
  fence acquire
  call void @free(ptr %p)
  %none = icmp eq ptr %p, null
  ret i1 %none
}

define i1 @tgt(ptr %p) nofree {
  fence acquire
  call void @free(ptr %p)
  ret i1 true
}
