//! What each instruction means, as terms.
//!
//! A [`PairContext`] holds what the two sides share: the inputs, the objects and the environment. Running a side in it gives
//! an [`Execution`]. The context also says when one side's values or memory refine the other's.

mod addresses;
mod analysis;
mod annotation;
mod assumption;
mod attributes;
mod calls;
pub mod captures;
mod choice;
pub mod classify;
mod comparison;
mod condition;
mod confined;
mod constant;
mod context;
mod control;
mod encoder;
mod environment;
mod execution;
mod frame;
mod guards;
mod history;
mod hooks;
mod instruction;
mod lending;
mod memory;
mod new_objects;
pub mod operation;
mod ops;
mod orderings;
pub mod origins;
mod partial;
mod relation;
mod run;
mod settings;
mod side;
pub mod slots;
mod stop;
mod tables;
mod undef;
mod uses;
mod value;

pub use assumption::Assumption;
pub use calls::library::known::{LibraryModel, is_library_function, library_functions, may_be_library_function};
pub use calls::site::lost_allocator;
pub use calls::site::promises_more;
pub use comparison::limits::OutsideFailures;
pub use comparison::runs::Runs;
pub use context::PairContext;
pub use execution::*;
pub use llrefine_ir::Subject;
pub use memory::object::{ForeignKind, ObjectName};
pub use memory::{Memory, Mismatch, View};
pub use relation::Difference;
pub use settings::{Settings, Variation};
pub use side::{Side, mark};
pub use stop::Stop;
pub use tables::choices::{Choice, ChoiceKind};
pub use tables::objects::Allocation;
pub use tables::symbols::Role;
pub use value::{Lane, Pointer, Provenance, Value, select};
