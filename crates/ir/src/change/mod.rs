//! What differs between two modules, and whether the table of classes allows it. None of this needs a meaning.

mod aliases;
mod binding;
mod code;
mod exposure;
mod fixed;
mod interface;
mod moved;
mod symbols;

pub use binding::bound_callee;
pub use code::{abi_change, changed, is_unchanged, refined_for, renumbered, same_code, untouched};
pub use fixed::forbidden_change;
pub use symbols::{ASSEMBLY, IsLibrary, exported_change, exported_changes};
