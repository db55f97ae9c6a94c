; addrspacecast may change the bits of a pointer, as it does when a GPU adds the base of local memory.
; The true verdict is not correct.
; EXPECT: unknown
define i64 @src(ptr addrspace(3) dereferenceable(4) %p) {
  %q = addrspacecast ptr addrspace(3) %p to ptr
  %i = ptrtoint ptr %q to i64
  ret i64 %i
}
define i64 @tgt(ptr addrspace(3) dereferenceable(4) %p) {
  %i = ptrtoint ptr addrspace(3) %p to i64
  ret i64 %i
}
