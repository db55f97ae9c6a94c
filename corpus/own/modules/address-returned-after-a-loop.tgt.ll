define i64 @main(ptr noundef %p, i1 noundef %c) {
  ret i64 7
}
