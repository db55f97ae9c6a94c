define float @twice(float %x) {
  %r = call float @part(float %x)
  ret float %r
}

define internal float @part(float %x) "no-nans-fp-math"="true" {
  %r = fmul float %x, 2.0
  ret float %r
}
