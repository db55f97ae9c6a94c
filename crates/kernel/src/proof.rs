//! The evidence behind a `correct` verdict.

use std::collections::BTreeSet;

use llrefine_encode::Stop;
use llrefine_ir::{Module, Subject};

/// What a proof says about a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The target's body refines the source's, as far as the model goes.
    Refinement,
    /// The same, where the target's calls have been shown to pass what it takes for granted.
    InContext,
    /// The target is safe to call anywhere.
    Speculatable,
    /// Two calls in a row look like one.
    Repeatable,
    /// The target may stand in for the source. This alone gives `correct`.
    Replacement,
}

/// A claim about two named functions holds.
#[derive(Clone, Debug)]
pub struct Proof {
    claim: Claim,
    /// Where the two modules lie, which tells them from any others that are alive.
    modules: [usize; 2],
    names: [String; 2],
    /// It has matched each of the target's calls with one of the source's, operand by operand.
    pub(crate) is_simulation: bool,
    pub(crate) assumptions: BTreeSet<String>,
    pub(crate) opaque_bodies: BTreeSet<String>,
}

impl Proof {
    pub(crate) fn new(claim: Claim, modules: [&Module; 2], names: [&str; 2]) -> Self {
        let (modules, names) = (modules.map(|it| std::ptr::from_ref(it).addr()), names.map(str::to_owned));
        Self {
            claim,
            modules,
            names,
            is_simulation: false,
            assumptions: BTreeSet::new(),
            opaque_bodies: BTreeSet::new(),
        }
    }

    pub(crate) fn about(claim: Claim, subjects: [Subject<'_>; 2]) -> Self {
        Self::new(claim, subjects.map(|it| it.module), subjects.map(|it| &*it.function.name))
    }

    /// Takes over what the proof of a premise rests on, if there is one among `proofs`.
    pub(crate) fn rely_on(&mut self, premise: &Self, proofs: &[Self]) -> Result<(), Rejection> {
        let shows = |it: &&Self| (it.claim, it.modules, &it.names) == (premise.claim, premise.modules, &premise.names);
        let found = proofs.iter().find(shows).ok_or(Rejection::Incomplete)?;
        self.assumptions.extend(found.assumptions.iter().cloned());
        self.opaque_bodies.extend(found.opaque_bodies.iter().cloned());
        Ok(())
    }

    /// What is proved.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// What it takes for granted about the world outside the modules.
    pub fn assumptions(&self) -> &BTreeSet<String> {
        &self.assumptions
    }

    /// The definitions that it takes to refine their own sources.
    pub fn opaque_bodies(&self) -> &BTreeSet<String> {
        &self.opaque_bodies
    }
}

/// Why a rule gives no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// The pair was not encoded.
    Stopped(Stop),
    /// Two of the source's allocations stand for one of the target's.
    SharedPartner,
    /// A witness sets something that is no choice of the source's, or gives it another sort.
    NotAChoice,
    /// A choice depends on what an observer does later.
    Foresight,
    /// An allocation is put where it may not fit.
    Misplaced,
    /// The encoding leaves some inputs out.
    NarrowInputs,
    /// A premise of the rule has not been shown.
    Incomplete,
    /// Something has changed that may not, in words.
    Changed(String),
    /// The target makes a claim that is not checked, in words.
    Unchecked(String),
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Stopped(stop) => return stop.fmt(out),
            Self::SharedPartner | Self::NotAChoice | Self::Foresight | Self::Misplaced => {
                "the kernel refused a witness"
            }
            Self::NarrowInputs => "only some of the inputs were checked",
            Self::Incomplete => "a part of the proof is missing",
            Self::Changed(words) | Self::Unchecked(words) => words,
        })
    }
}
