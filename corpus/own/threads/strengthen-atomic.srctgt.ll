; A stronger failure ordering only adds happens-before edges.
; The true verdict is correct.
; EXPECT: unknown
define {i32, i1} @src(ptr %p, i32 %a, i32 %b) {
  %r = cmpxchg ptr %p, i32 %a, i32 %b seq_cst monotonic
  ret {i32, i1} %r
}
define {i32, i1} @tgt(ptr %p, i32 %a, i32 %b) {
  %r = cmpxchg ptr %p, i32 %a, i32 %b seq_cst seq_cst
  ret {i32, i1} %r
}
