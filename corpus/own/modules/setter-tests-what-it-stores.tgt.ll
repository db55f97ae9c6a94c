@value = internal global i8 0

define void @set(i8 %x) {
  %small = icmp ult i8 %x, 4
  br i1 %small, label %store, label %done
store:
  store i8 %x, ptr @value
  br label %done
done:
  ret void
}

define i8 @get() {
  %v = load i8, ptr @value
  ret i8 %v
}
