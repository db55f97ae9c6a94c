//! Refinement proofs and counterexamples.

mod outcome;

pub use outcome::*;
