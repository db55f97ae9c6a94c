; The test for overlap shows that the two new scopes keep apart, in all iterations.
; EXPECT: correct
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
!23 = !{!21}
!24 = !{!22}

define void @src(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %h
h:
  br label %l
l:
  %i = phi i64 [ 0, %h ], [ %j, %l ]
  %a = getelementptr inbounds nuw i16, ptr %q, i64 %i
  %u = load i16, ptr %a
  %b = getelementptr inbounds nuw i16, ptr %p, i64 %i
  %v = load i16, ptr %b
  %w = add i16 %u, %v
  store i16 %w, ptr %b
  %j = add nuw i64 %i, 1
  %t = icmp eq i64 %j, %n
  br i1 %t, label %e, label %l
e:
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %h
h:
  %few = icmp ult i64 %n, 2
  br i1 %few, label %r, label %m
m:
  %size = shl i64 %n, 1
  %pe = getelementptr i8, ptr %p, i64 %size
  %qe = getelementptr i8, ptr %q, i64 %size
  %c0 = icmp ult ptr %p, %qe
  %c1 = icmp ult ptr %q, %pe
  %clash = and i1 %c0, %c1
  br i1 %clash, label %r, label %o
o:
  %even = and i64 %n, -2
  br label %k
k:
  %x = phi i64 [ 0, %o ], [ %y, %k ]
  %va = getelementptr inbounds nuw i16, ptr %q, i64 %x
  %vu = load <2 x i16>, ptr %va, align 2, !alias.scope !23
  %vb = getelementptr inbounds nuw i16, ptr %p, i64 %x
  %vv = load <2 x i16>, ptr %vb, align 2, !alias.scope !24, !noalias !23
  %vw = add <2 x i16> %vu, %vv
  store <2 x i16> %vw, ptr %vb, align 2, !alias.scope !24, !noalias !23
  %y = add nuw i64 %x, 2
  %vt = icmp eq i64 %y, %even
  br i1 %vt, label %d, label %k
d:
  %all = icmp eq i64 %n, %even
  br i1 %all, label %e, label %r
r:
  %s = phi i64 [ 0, %h ], [ 0, %m ], [ %even, %d ]
  br label %l
l:
  %i = phi i64 [ %s, %r ], [ %j, %l ]
  %a = getelementptr inbounds nuw i16, ptr %q, i64 %i
  %u = load i16, ptr %a
  %b = getelementptr inbounds nuw i16, ptr %p, i64 %i
  %v = load i16, ptr %b
  %w = add i16 %u, %v
  store i16 %w, ptr %b
  %j = add nuw i64 %i, 1
  %t = icmp eq i64 %j, %n
  br i1 %t, label %e, label %l
e:
  ret void
}
