; It is another spelling of `zeroinitializer`.
; EXPECT: correct
target triple = "amdgpu-amd-amdhsa"
define <2 x ptr> @src() {
  ret <2 x ptr> splat (ptr null)
}
define <2 x ptr> @tgt() {
  ret <2 x ptr> zeroinitializer
}
