define internal ptr @0() { ret ptr null }
define ptr @f() { ret ptr @0 }
