declare noalias ptr @tmpfile64() nofree nounwind

define ptr @f() {
  %file = call ptr @tmpfile64()
  ret ptr %file
}
