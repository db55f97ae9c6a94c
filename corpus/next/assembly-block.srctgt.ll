; One `module asm` may have properties and several strings.
; EXPECT: correct
module asm(target_cpu: "generic")
  "nop"
  "nop"
define i8 @src(i8 %x) {
  %r = add i8 %x, 0
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  ret i8 %x
}
