; A load moves below a call that takes the object, and that neither writes nor frees it.
; EXPECT(consumed=gone): incorrect
; EXPECT(consumed=readable): correct

declare void @keep(ptr) memory(inaccessiblemem: readwrite) nosync nounwind willreturn

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  call void @keep(ptr "consumed" %p)
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  call void @keep(ptr "consumed" %p)
  %v = load i8, ptr %p
  ret i8 %v
}
