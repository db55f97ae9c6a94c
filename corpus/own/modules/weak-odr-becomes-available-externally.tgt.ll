define available_externally i32 @g() {
  ret i32 2
}
