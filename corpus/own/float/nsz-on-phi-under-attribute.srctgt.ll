; The attribute lets the optimiser put `nsz` on a new phi.
; EXPECT: correct
define float @src(i1 noundef %c, float %x) "no-signed-zeros-fp-math"="true" {
entry:
  %slot = alloca float
  store float %x, ptr %slot
  br i1 %c, label %negate, label %done
negate:
  %n = fneg float %x
  store float %n, ptr %slot
  br label %done
done:
  %r = load float, ptr %slot
  ret float %r
}
define float @tgt(i1 noundef %c, float %x) "no-signed-zeros-fp-math"="true" {
entry:
  br i1 %c, label %negate, label %done
negate:
  %n = fneg float %x
  br label %done
done:
  %r = phi nsz float [ %x, %entry ], [ %n, %negate ]
  ret float %r
}
