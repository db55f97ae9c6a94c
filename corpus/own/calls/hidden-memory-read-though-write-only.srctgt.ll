; The callee may read hidden state, which the target says is only written.
; EXPECT: unknown
declare i32 @peek() memory(inaccessiblemem: read) nounwind willreturn
define i32 @src() {
  %v = call i32 @peek()
  ret i32 %v
}
define i32 @tgt() memory(inaccessiblemem: write) {
  %v = call i32 @peek()
  ret i32 %v
}
