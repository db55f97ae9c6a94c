; What is in the mailbox may be older than the call.
; EXPECT: incorrect
; EXPECT(nofree-scope=all-but-own): incorrect

@mailbox = global ptr null

declare void @free(ptr)

define void @src() {
  %p = load atomic ptr, ptr @mailbox acquire, align 8
  call void @free(ptr %p)
  ret void
}

define void @tgt() nofree {
  %p = load atomic ptr, ptr @mailbox acquire, align 8
  call void @free(ptr %p)
  ret void
}
