@keep = global ptr @g
@g = internal global i8 0

define void @f(i8 %x) {
  ret void
}
