; The arms are swapped. Labels are approximated, so this is left open.
define i8 @src(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@src, %one), ptr blockaddress(@src, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}

define i8 @tgt(i1 %c) {
  %r = select i1 %c, i8 2, i8 1
  ret i8 %r
}
; EXPECT: unknown
