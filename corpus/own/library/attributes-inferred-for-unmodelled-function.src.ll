; EXPECT: unknown
; LLVM knows this function by its name, so a callee that breaks the new attributes is no counterexample.
declare ptr @tmpfile64()

define ptr @f() {
  %file = call ptr @tmpfile64()
  ret ptr %file
}
