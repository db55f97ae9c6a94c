@label = private constant ptr inttoptr (i32 1 to ptr)

define ptr @f() {
  ret ptr @label
}
