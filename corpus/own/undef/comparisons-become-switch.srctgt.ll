; EXPECT: incorrect
; If one byte is 0 and the other undef, both comparisons are false but the switch is UB. SimplifyCFG does this.
define i1 @src(ptr %p) {
entry:
  %x = load i16, ptr %p
  %first = icmp eq i16 %x, 257
  br i1 %first, label %yes, label %next

next:
  %second = icmp eq i16 %x, 514
  br i1 %second, label %yes, label %no

yes:
  ret i1 true

no:
  ret i1 false
}

define i1 @tgt(ptr %p) {
entry:
  %x = load i16, ptr %p
  switch i16 %x, label %no [
    i16 257, label %yes
    i16 514, label %yes
  ]

yes:
  ret i1 true

no:
  ret i1 false
}
