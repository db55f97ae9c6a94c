; The callee may throw before it writes, and the handler then reads the old value.
; EXPECT: unknown
declare void @fill(ptr captures(none) dead_on_unwind initializes((0, 4)))
declare i32 @personality(...)
define i32 @src() personality ptr @personality {
  %a = alloca i32
  store i32 1, ptr %a
  invoke void @fill(ptr %a) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i32, ptr %a
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt() personality ptr @personality {
  %a = alloca i32
  store i32 2, ptr %a
  invoke void @fill(ptr %a) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i32, ptr %a
  ret i32 %v
done:
  ret i32 0
}
