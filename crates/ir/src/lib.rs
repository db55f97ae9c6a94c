//! Owned LLVM IR and its control-flow analyses. This crate knows neither LLVM nor a solver.
//!
//! Sizes, strides and field offsets are already worked out from the data layout. Whatever has no form here is kept
//! whole in an `Unsupported` variant, so equal IR has equal meaning. Only debug information and what the table classes
//! as a [`Class::Hint`] are dropped.

mod attributes;
pub mod change;
mod condition;
mod definition;
mod instruction;
mod liveness;
mod loops;
mod merge;
mod module;
mod node;
mod references;
mod scalable;
mod table;
pub mod tbaa;
mod types;

pub use attributes::*;
pub use condition::*;
pub use definition::*;
pub use instruction::*;
pub use liveness::*;
pub use loops::*;
pub use merge::*;
pub use module::*;
pub use node::*;
pub use references::*;
pub use table::*;
pub use types::*;
