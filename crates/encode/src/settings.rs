//! What a caller can set for one encoding.

use std::time::Instant;

use llrefine_smt::Bv;

use crate::Assumption;

/// Another way to encode a pair, for when the usual one settles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    /// A callee that captures nothing is handed a copy, on both sides, so that it cannot tell two objects apart.
    ByContents,
    /// An undef argument or result has two members.
    TwoValuedInputs,
    /// An operation of the source's that has a fast-math licence may give anything.
    LooseLicences,
    /// Other threads know nothing of an object until it is published, even if that is done with no release.
    LateSharing,
}

impl Variation {
    /// Whether it leaves inputs out or lets the source do more than it can, so that it gives no proof.
    pub fn only_refutes(self) -> bool {
        self != Self::ByContents
    }
}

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
    /// Whether the source is held to its `!tbaa` tags, and a call with alias scopes touches only the bytes that it picks.
    /// A proof holds without that, but a counterexample must be confirmed with it.
    pub exact_aliasing: bool,
    /// The other way to encode, if one is wanted.
    pub variation: Option<Variation>,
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
        let kinds = [(self.undef_inputs, Assumption::NoUndefInput), (self.poison_inputs, Assumption::NoPoisonInput)];
        kinds.into_iter().filter(|kind| !kind.0).map(|kind| kind.1.to_string())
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
            exact_aliasing: false,
            variation: None,
            cells: true,
            fixed_arguments: Vec::new(),
            repeat_target: false,
            step_limit: 400_000,
            deadline,
        }
    }
}
