define i32 @f(i32 noundef %x) mustprogress {
  ret i32 0
}
