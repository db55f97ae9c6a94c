//! Owned LLVM IR and its control-flow analyses. This crate knows neither LLVM nor a solver.
//!
//! Sizes, strides and field offsets are already worked out from the data layout. Whatever has no form here is kept as
//! an `Unsupported` variant with its name, so that the checker refuses it rather than overlooks it.

mod attributes;
mod instruction;
mod loops;
mod module;
mod scalable;
mod types;

pub use attributes::*;
pub use instruction::*;
pub use loops::*;
pub use module::*;
pub use types::*;
