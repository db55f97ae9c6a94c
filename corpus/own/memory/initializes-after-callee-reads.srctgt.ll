; EXPECT: unknown
; The transform is incorrect, but the model cannot show that.
; @g reads %p before the store, so the function does not initialise it first.
declare i32 @g(ptr) memory(argmem: read) nounwind willreturn
define i32 @src(ptr %p) {
  %r = call i32 @g(ptr %p)
  store i32 0, ptr %p
  ret i32 %r
}

define i32 @tgt(ptr initializes((0, 4)) %p) {
  %r = call i32 @g(ptr %p)
  store i32 0, ptr %p
  ret i32 %r
}
