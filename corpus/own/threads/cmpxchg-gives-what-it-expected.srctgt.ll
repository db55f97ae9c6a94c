; InstCombine takes a `cmpxchg` that succeeds to have read what it expected. Undef in memory does not refute that.
; EXPECT: unknown
define i8 @src(ptr %p, i8 noundef %e) {
  %r = cmpxchg ptr %p, i8 %e, i8 1 seq_cst seq_cst
  %old = extractvalue { i8, i1 } %r, 0
  %ok = extractvalue { i8, i1 } %r, 1
  %v = select i1 %ok, i8 %e, i8 %old
  ret i8 %v
}

define i8 @tgt(ptr %p, i8 noundef %e) {
  %r = cmpxchg ptr %p, i8 %e, i8 1 seq_cst seq_cst
  %old = extractvalue { i8, i1 } %r, 0
  ret i8 %old
}
