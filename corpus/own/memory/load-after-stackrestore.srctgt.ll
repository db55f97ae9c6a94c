; llvm.stackrestore releases the slot, so a load from it is UB even if its result is unused.
; EXPECT: incorrect

define i32 @src() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.stackrestore(ptr %s)
  ret i32 1
}

define i32 @tgt() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.stackrestore(ptr %s)
  %v = load i32, ptr %a
  ret i32 1
}
