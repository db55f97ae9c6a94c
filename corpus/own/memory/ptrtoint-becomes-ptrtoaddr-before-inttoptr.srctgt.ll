; ptrtoaddr does not capture provenance, so the target's inttoptr cannot reach the slot.
; EXPECT: incorrect

define i8 @src(i64 noundef %x) {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt(i64 noundef %x) {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
