; The slot is still on the stack at the new load.
; EXPECT: correct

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
  %v = load i32, ptr %a
  call void @llvm.stackrestore(ptr %s)
  ret i32 1
}
