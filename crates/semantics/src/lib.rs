//! The disputed readings of LLVM IR.
//!
//! Each axis is a small trait whose methods build terms, and each variant implements it. The encoder calls the trait
//! and never names a variant. A [`Registry`] maps names to variants, so another crate can add one, or a whole
//! axis as an [`extension`].

pub mod axes;
mod axis;
mod defined;
pub mod extension;
mod registry;
mod semantics;

pub use axis::Axis;
pub use llrefine_smt::{Term, Terms};
pub use registry::{AxisInfo, PresetInfo, Registry, SpecError, VariantInfo};
pub use semantics::{Reading, Semantics};
