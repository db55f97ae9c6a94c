; The two modules are for different machines.
; EXPECT: unknown
target triple = "x86_64-unknown-linux-gnu"
define void @f() {
  ret void
}
