; It is wrong: a thread that acquires @fl may free %p.
; EXPECT: unknown
@fl = global i32 0
define ptr @src(ptr %p) {
  %v = load i32, ptr %p, align 4
  store atomic i32 0, ptr @fl release, align 4
  ret ptr %p
}
define dereferenceable(4) ptr @tgt(ptr %p) {
  %v = load i32, ptr %p, align 4
  store atomic i32 0, ptr @fl release, align 4
  ret ptr %p
}
