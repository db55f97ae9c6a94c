; The load reads 7, or poison if %p is the slot.
; EXPECT: correct
declare ptr @find(ptr)
declare void @use(i32)
declare i1 @again()
define void @src() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  %p = call ptr @find(ptr %slot)
  store i32 7, ptr %p
  call void @llvm.lifetime.end.p0(ptr %slot)
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  %p = call ptr @find(ptr %slot)
  store i32 7, ptr %p
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @use(i32 7)
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
