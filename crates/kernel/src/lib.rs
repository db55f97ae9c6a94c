//! The rules that proofs are made of. Nothing outside this crate can construct a [`Proof`].

mod proof;
pub mod simulation;

pub use proof::Proof;
