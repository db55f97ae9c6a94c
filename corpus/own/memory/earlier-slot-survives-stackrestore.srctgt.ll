; llvm.stackrestore releases only the slots made after the llvm.stacksave.
; EXPECT: correct

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  %s = call ptr @llvm.stacksave()
  call void @llvm.stackrestore(ptr %s)
  ret i32 1
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  %s = call ptr @llvm.stacksave()
  call void @llvm.stackrestore(ptr %s)
  %v = load i32, ptr %a
  ret i32 1
}
