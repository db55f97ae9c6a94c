; Two stores of one bit need not fill their bytes alike.
; EXPECT: unknown
target triple="x86_64-unknown-linux-gnu"
define i32 @src(ptr %p,ptr %q,i32 %x,i1 %c) {
  %a=alloca i8
  %b=alloca i8
  store i1 1,ptr %a
  store i1 1,ptr %b
  %d=load i8,ptr %a
  %f=freeze i8 %d
  %e=load i8,ptr %b
  %g=freeze i8 %e
  %z=icmp eq i8 %f,%f
  %v=zext i1 %z to i32
  ret i32 %v
}
define i32 @tgt(ptr %p,ptr %q,i32 %x,i1 %c) {
  %a=alloca i8
  %b=alloca i8
  store i1 1,ptr %a
  store i1 1,ptr %b
  %d=load i8,ptr %a
  %f=freeze i8 %d
  %e=load i8,ptr %b
  %g=freeze i8 %e
  %z=icmp eq i8 %f,%g
  %v=zext i1 %z to i32
  ret i32 %v
}
