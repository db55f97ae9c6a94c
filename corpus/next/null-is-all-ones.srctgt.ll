; The data layout says what the bits of null are.
; EXPECT: correct
target datalayout = "e-po1:32:32-pz2:32:32"
define i32 @src() {
  %r = ptrtoint ptr addrspace(1) null to i32
  ret i32 %r
}
define i32 @tgt() {
  ret i32 -1
}
