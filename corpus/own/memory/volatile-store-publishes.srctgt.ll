; EXPECT: incorrect
; The volatile store shows %a to the environment, which may keep it, so @h may write %a. LangRef does not spell this case out.
@g = global ptr null
declare void @h()
define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  store volatile ptr %a, ptr @g
  store volatile ptr null, ptr @g
  call void @h()
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  store volatile ptr %a, ptr @g
  store volatile ptr null, ptr @g
  call void @h()
  %r = load i8, ptr %a
  ret i8 0
}
