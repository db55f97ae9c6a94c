//! For the author of a fold: its precondition, its symbolic form, and its forms at other types.
//!
//! The searches run on a sketch of the fold, which is quick to evaluate at any width and ignores undef. The checker has
//! the last word on whatever they find.

mod condition;
mod cover;
mod evaluate;
pub mod forms;
pub mod generalize;
mod points;
pub(crate) mod precondition;
pub(crate) mod print;
mod read;
mod sketch;
mod terms;

pub(crate) use sketch::Fold;
