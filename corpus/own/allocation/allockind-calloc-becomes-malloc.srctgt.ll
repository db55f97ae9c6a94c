; EXPECT: incorrect
; LangRef, allockind "zeroed": "Any newly-allocated memory ... will be zeroed". The target adds this false promise
; about an uninitialised allocator.
define ptr @src() {
  %r = call ptr @calloc(i64 1, i64 4)
  ret ptr %r
}
define ptr @tgt() {
  %r = call ptr @malloc(i64 4) allockind("alloc,zeroed")
  ret ptr %r
}

declare ptr @malloc(i64)
declare ptr @calloc(i64,i64)
