@table = internal constant ptr null, !type !0, !vcall_visibility !1
define void @method() { ret void }
define ptr @f() { ret ptr @table }
!0 = !{i64 0, !"class"}
!1 = !{i64 2}
