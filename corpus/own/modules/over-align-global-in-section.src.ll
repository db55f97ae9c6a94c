; A global with a section may not be over-aligned, since the section may be walked as an array.
; The true verdict is not correct.
; EXPECT: unknown
define void @f() {
  ret void
}
@a = global i32 1, section "table", align 4
@b = global i32 2, section "table", align 4
