//! The rules that proofs are made of. Nothing outside this crate can construct a [`Proof`].

pub mod memo;
pub mod module;
mod proof;
pub mod region;
pub mod scalable;
pub mod simulation;

pub use proof::{Claim, Proof, Rejection};
