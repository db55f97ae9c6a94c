; In a nofree function, an object that arrives from another thread is taken to outlast a call.
; EXPECT: incorrect
; EXPECT(nofree-scope=all-but-own): correct

@mailbox = global ptr null

declare void @consume(ptr) nosync

define i8 @src() nofree {
  %p = load atomic ptr, ptr @mailbox acquire, align 8
  %v = load i8, ptr %p
  call void @consume(ptr %p)
  ret i8 %v
}

define i8 @tgt() nofree {
  %p = load atomic ptr, ptr @mailbox acquire, align 8
  %v = load i8, ptr %p
  call void @consume(ptr %p)
  %again = load i8, ptr %p
  ret i8 %v
}
