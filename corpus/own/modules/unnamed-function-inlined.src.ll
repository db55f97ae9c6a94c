; EXPECT: correct
define internal ptr @0() { ret ptr @1 }
define internal ptr @1() { ret ptr null }
define ptr @f() {
  %r = call ptr @0()
  ret ptr %r
}
