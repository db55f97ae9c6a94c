; EXPECT: incorrect
; LangRef, Operand Bundles: "dropping them is incorrect and will change program semantics"; "bundle operand ::= SSA
; value | metadata string", and the string changes.
define void @src() {
  call void @f() ["x"(metadata !"a")]
  ret void
}
define void @tgt() {
  call void @f() ["x"(metadata !"b")]
  ret void
}

declare void @f()
