; A caller can no longer reach @v by way of the result.
; EXPECT: unknown
@v = internal global i32 0
define i64 @src() {
  ret i64 ptrtoint (ptr @v to i64)
}
define i64 @tgt() {
  ret i64 ptrtoaddr (ptr @v to i64)
}
