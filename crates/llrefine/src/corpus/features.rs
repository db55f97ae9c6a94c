//! The features that lit would find in the build that an `opt` comes from. Any that is not here is absent.

use std::env::consts::{ARCH, OS};

use super::lit::Feature;
use crate::engine::Opt;

/// What every build for a 64-bit Unix has.
const ALWAYS: [&str; 6] = ["shell", "native", "default_triple", "object-emission", "thread_support", "llvm-64-bits"];

/// The backends whose names are not architectures in a triple.
const BACKENDS: [(&str, &str); 6] = [
    ("x86", "x86_64"),
    ("amdgpu", "amdgcn"),
    ("webassembly", "wasm32"),
    ("loongarch", "loongarch64"),
    ("riscv", "riscv64"),
    ("directx", "dxil"),
];

fn listed(opt: &Opt) -> Vec<String> {
    let order = if cfg!(target_endian = "little") { "little" } else { "big" };
    let mut features = Vec::from(ALWAYS.map(str::to_owned));
    features.extend([format!("system-{OS}"), format!("{ARCH}-{OS}")]);
    features.extend(["host", "target"].map(|side| format!("{side}-byteorder-{order}-endian")));
    for line in opt.about().lines().map(str::trim) {
        if let Some(triple) = line.strip_prefix("Default target: ") {
            let architecture = triple.split('-').next().unwrap_or_default();
            features.extend([format!("target={triple}"), format!("host={triple}"), format!("target-{architecture}")]);
        }
        if line.contains("with assertions") {
            features.push("asserts".to_owned());
        }
    }
    features
}

pub fn has(opt: &Opt, feature: &Feature<'_>) -> bool {
    match feature {
        Feature::Matching(pattern) => listed(opt).iter().any(|name| pattern.is_match(name)),
        Feature::Named(name) => match name.strip_suffix("-registered-target") {
            Some(backend) => opt.has_backend(BACKENDS.iter().find(|it| it.0 == backend).map_or(backend, |it| it.1)),
            None => listed(opt).iter().any(|listed| listed == name),
        },
    }
}
