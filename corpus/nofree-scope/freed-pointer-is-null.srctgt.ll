; A nofree function frees what it has received. If it may free nothing of another thread's, that was null.
; EXPECT: incorrect
; EXPECT(nofree-scope=all-but-own): correct

@mailbox = global ptr null

declare void @free(ptr)

define i1 @src() nofree {
  %p = load atomic ptr, ptr @mailbox acquire, align 8
  call void @free(ptr %p)
  %none = icmp eq ptr %p, null
  ret i1 %none
}

define i1 @tgt() nofree {
  %p = load atomic ptr, ptr @mailbox acquire, align 8
  call void @free(ptr %p)
  ret i1 true
}
