target triple = "aarch64-unknown-linux-gnu"
define void @f() {
  ret void
}
