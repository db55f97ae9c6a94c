; The result need not be the start of its object.
; EXPECT: incorrect
@gp = global ptr null
declare noalias ptr @fresh() nounwind willreturn
define void @src() {
  %p = call ptr @fresh()
  %q = getelementptr i8, ptr %p, i64 -4
  store i32 1, ptr %q, align 4
  store ptr %p, ptr @gp
  ret void
}
define void @tgt() {
  %p = call ptr @fresh()
  %q = getelementptr i8, ptr %p, i64 -4
  store i32 2, ptr %q, align 4
  store ptr %p, ptr @gp
  ret void
}
