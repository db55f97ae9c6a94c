define noundef i8 @f(i1 %c) #0 {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
