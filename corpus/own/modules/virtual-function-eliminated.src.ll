; EXPECT: unknown
; `!vcall_visibility` promises that the table is read only by checked loads, which the model does not follow.
@table = internal constant ptr @method, !type !0, !vcall_visibility !1
define void @method() { ret void }
define ptr @f() { ret ptr @table }
!0 = !{i64 0, !"class"}
!1 = !{i64 2}
