//! Refinement of one whole function by another, with their loops unrolled.
//!
//! A [`Region`] runs both sides and states how the target could fail. The search supplies the pairing of allocations and
//! terms for the source's choices, and drives an [`Obligation`] until the solver has refuted each part of it.

#![expect(missing_docs, reason = "a field is documented where its name does not say enough")]

mod causality;
mod failure;
mod obligation;
mod rule;
mod units;

pub use failure::{FailureCondition, FailureKind};
pub use obligation::{Obligation, Part, Question, Witness};
pub use rule::{Partners, Region};
