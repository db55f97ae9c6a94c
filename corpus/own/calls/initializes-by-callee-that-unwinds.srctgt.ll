; The transform is wrong: a callee that unwinds need not write.
; EXPECT: unknown
declare void @use(ptr)
declare i32 @personality(...)
define void @src(ptr %p) personality ptr @personality {
  invoke void @use(ptr initializes((0, 1)) captures(none) %p) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
define void @tgt(ptr initializes((0, 1)) %p) personality ptr @personality {
  invoke void @use(ptr initializes((0, 1)) captures(none) %p) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
