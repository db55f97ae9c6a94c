; Even an update that changes no bit is a release write that another thread can synchronise with. A load is not.
; The true verdict is incorrect.
; EXPECT: unknown
define i32 @src(ptr noundef %data, ptr noundef %seq) {
  store i32 9, ptr %data, align 4
  %r = atomicrmw or ptr %seq, i32 0 release, align 4
  ret i32 %r
}
define i32 @tgt(ptr noundef %data, ptr noundef %seq) {
  store i32 9, ptr %data, align 4
  %r = load atomic i32, ptr %seq monotonic, align 4
  ret i32 %r
}
