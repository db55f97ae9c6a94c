; A target's type has no meaning here.
; EXPECT: unsupported
define target("wasm.externref") @src(target("wasm.externref") %x) {
  %r = select i1 true, target("wasm.externref") %x, target("wasm.externref") %x
  ret target("wasm.externref") %r
}
define target("wasm.externref") @tgt(target("wasm.externref") %x) {
  ret target("wasm.externref") %x
}
