define <2 x i8> @f(i1 %i) {
  %i.is.0 = icmp eq i1 %i, false
  %r.i0 = select i1 %i.is.0, i8 1, i8 0
  %i.is.1 = icmp eq i1 %i, true
  %r.i1 = select i1 %i.is.1, i8 1, i8 0
  %r.upto0 = insertelement <2 x i8> poison, i8 %r.i0, i64 0
  %r = insertelement <2 x i8> %r.upto0, i8 %r.i1, i64 1
  ret <2 x i8> %r
}
