; EXPECT: correct
; The type is too large for a value, but its size is known.
%t0 = type { i8 }
%t1 = type { %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0 }
%t2 = type { %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1 }
%t3 = type { %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2 }
%t4 = type { %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3 }
%t5 = type { %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4 }
%t6 = type { %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5 }
%t7 = type { %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6 }

define i64 @src() {
  ret i64 ptrtoint (ptr getelementptr (%t7, ptr null, i32 1) to i64)
}

define i64 @tgt() {
  ret i64 268435456
}
