//! What a caller can set for one encoding.

use std::time::Instant;

use llrefine_smt::Bv;

/// How to encode a pair.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether inputs may be undef.
    pub undef_inputs: bool,
    /// Whether inputs may be poison.
    pub poison_inputs: bool,
    /// Whether an undef input may be any set, where the semantics has that. A counterexample must be confirmed without.
    pub partial_sets: bool,
    /// Whether a call to a definition runs its body.
    pub inline: bool,
    /// The definitions that stay opaque even so.
    pub opaque: Vec<String>,
    /// How many times a loop may go round, and how deep recursion may go.
    pub unroll: u32,
    /// How many more times it may go round while it is certain to.
    pub certain_iterations: u32,
    /// Whether the source copies the target's choice wherever the two plainly correspond. That is sound for a proof,
    /// but a counterexample must be confirmed without it.
    pub copy_choices: bool,
    /// Whether aligned accesses overlap cell by cell.
    pub cells: bool,
    /// Constants for some of the integer arguments, by position.
    pub fixed_arguments: Vec<Option<Bv>>,
    /// Whether the target is called twice in a row.
    pub repeat_target: bool,
    /// The most instructions that a side may run.
    pub step_limit: usize,
    /// When to give up.
    pub deadline: Instant,
}

impl Settings {
    /// The kinds of input that are taken not to occur, in sentences.
    pub fn assumptions(&self) -> impl Iterator<Item = String> + use<> {
        let kinds = [(self.undef_inputs, "No input is undef."), (self.poison_inputs, "No input is poison.")];
        kinds.into_iter().filter(|kind| !kind.0).map(|kind| kind.1.to_owned())
    }

    /// All inputs, opaque calls and one iteration of each loop.
    pub fn new(deadline: Instant) -> Self {
        Self {
            undef_inputs: true,
            poison_inputs: true,
            partial_sets: true,
            inline: false,
            opaque: Vec::new(),
            unroll: 1,
            certain_iterations: 0,
            copy_choices: true,
            cells: true,
            fixed_arguments: Vec::new(),
            repeat_target: false,
            step_limit: 400_000,
            deadline,
        }
    }
}
