//! The two sides, and who chooses each variable.

/// One of the two functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Side {
    Source,
    Target,
}

/// The marks on variables, which say who chooses them.
pub mod mark {
    /// An argument, or a choice of the environment.
    pub const INPUT: u8 = 1;
    /// Stands for "any value, at each use". None is left in a finished formula.
    pub const PLACEHOLDER: u8 = 2;
    /// The target chooses it, once for the whole execution.
    pub const TARGET: u8 = 4;
    /// The source chooses it, once for the whole execution, knowing the inputs and the target's choices.
    pub const SOURCE: u8 = 8;
    /// Chosen after the source's choices: what an observer sees of the target's undef, or the byte that it looks at.
    pub const PROBE: u8 = 16;
    /// Chosen last: the member of one of the source's undef sets that answers a probe.
    pub const ANSWER: u8 = 32;
    /// Also set on the address of an allocation.
    pub const ADDRESS: u8 = 64;
}
