//! What the solver says about a formula.

use std::fmt;

use crate::Model;

/// Whether a formula can be true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The formula was evaluated under this model and holds.
    Sat(Model),
    /// No model exists.
    Unsat,
    /// The reason why the question is still open.
    Unknown(Undecided),
}

/// Why a formula was not decided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undecided {
    /// The deadline passed.
    Timeout,
    /// The resource units are spent.
    Budget,
    /// Z3 reached its memory limit.
    Memory,
    /// Anything else, in words.
    Other(String),
}

impl fmt::Display for Undecided {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Timeout => "timeout",
            Self::Budget => "solver budget used up",
            Self::Memory => "out of memory",
            Self::Other(words) => words,
        })
    }
}
