; EXPECT: unknown
; sret: "loads and stores to the structure may be assumed by the callee not to trap and to be properly aligned".
define void @src(ptr sret(i32) %p) {
  store i32 1, ptr %p, align 1
  ret void
}

define void @tgt(ptr sret(i32) %p) {
  store i32 1, ptr %p, align 4
  ret void
}
