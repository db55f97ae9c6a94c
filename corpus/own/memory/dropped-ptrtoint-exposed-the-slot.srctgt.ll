; Only the ptrtoint captures the slot's provenance. Without it, the inttoptr cannot reach the slot.
; EXPECT: incorrect
declare void @f(i64)

define void @src(i64 noundef %x) {
  %a = alloca i8
  store i8 1, ptr %a
  %e = ptrtoint ptr %a to i64
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  ret void
}

define void @tgt(i64 noundef %x) {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  ret void
}
