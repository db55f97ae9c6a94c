; `ptrtoint` captures the provenance too, and the parameter allows only the address.
; EXPECT: unknown

define i64 @src(ptr noundef captures(address) %p) {
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}

define i64 @tgt(ptr noundef captures(address) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
