define hidden i32 @f() {
  ret i32 1
}
