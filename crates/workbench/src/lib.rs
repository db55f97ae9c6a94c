//! Searches that are built on verdicts: for a transform that tells two semantics apart, for a repair, for the
//! general form of a fold, and for a smaller pipeline or pair.
//!
//! They only propose. Whatever they report has been through a [`Checker`], which is all they know of the prover.

pub mod distinguish;
pub mod fold;
mod minimise;
mod modules;
pub mod pipeline;
pub mod shrink;
pub mod suggest;

use anyhow::Result;
use llrefine_check::{FunctionResult, Pair};
use llrefine_semantics::Semantics;

pub use minimise::minimise;
pub use modules::Modules;

/// Gives verdicts. The searches call it from the threads of the current rayon pool.
pub trait Checker: Sync {
    /// One result for each semantics, or `None` if LLVM rejects the text.
    ///
    /// `modules` is a source and a target, or one module that holds both functions.
    fn check(&self, modules: &[String], pair: &Pair, semantics: &[Semantics]) -> Result<Option<Vec<FunctionResult>>>;
}
