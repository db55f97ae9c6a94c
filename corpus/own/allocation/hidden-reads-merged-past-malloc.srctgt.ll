; It is wrong if @ir counts the bytes in use.
; EXPECT: unknown
@P = global ptr null
declare ptr @malloc(i64)
declare i32 @ir() memory(inaccessiblemem: read) nounwind willreturn
define i32 @src() {
  %a = call i32 @ir()
  %x = call ptr @malloc(i64 4)
  store ptr %x, ptr @P
  %b = call i32 @ir()
  ret i32 %b
}
define i32 @tgt() {
  %a = call i32 @ir()
  %x = call ptr @malloc(i64 4)
  store ptr %x, ptr @P
  %b = call i32 @ir()
  ret i32 %a
}
