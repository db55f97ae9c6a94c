//! The non-deterministic choices of the two sides.

use llrefine_smt::{Term, TermMap};

/// What is being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoiceKind {
    /// The result of a `freeze`, or the side taken by a branch on poison.
    Freeze,
    /// A member of an undef set.
    Undef,
    /// The address of an allocation.
    Address,
    /// The sign and payload of a NaN.
    Nan,
    /// The sign of a zero.
    Sign,
    /// Anything else that LangRef leaves open.
    Other,
}

/// A variable that a side may set as it likes.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The variable.
    pub variable: Term,
    /// What it stands for.
    pub kind: ChoiceKind,
    /// For the source, promising terms, best first. They mention only earlier choices of the source.
    pub guesses: Vec<Term>,
    /// For the source, pairs of a term that mentions the variable and the target's term that it should equal.
    pub goals: Vec<(Term, Term)>,
    pub(crate) claimed: bool,
    /// Whether it is the guess for a choice about something else, which does not keep it from its real partner.
    pub(crate) suggested: bool,
}

impl Choice {
    pub(crate) fn new(variable: Term, kind: ChoiceKind, guesses: Vec<Term>) -> Self {
        Self { variable, kind, guesses, goals: Vec::new(), claimed: false, suggested: false }
    }
}

#[derive(Default)]
pub(crate) struct Choices {
    pub source: Vec<Choice>,
    pub target: Vec<Choice>,
    /// The target's choices by the operand that each is about. Equal anchors suggest corresponding choices.
    pub anchored: TermMap<Vec<usize>>,
    /// What the target's `freeze` makes of each operand.
    pub frozen: TermMap<Term>,
    /// The lanes of byte types that it freezes.
    pub frozen_bytes: Vec<crate::Lane>,
    /// Whether the source has copied a choice of the target's.
    pub copied: bool,
    /// How many choices the two sides have made or copied.
    pub count: usize,
}

impl Choices {
    pub fn forget_source(&mut self) {
        self.source.clear();
        self.copied = false;
        self.target.iter_mut().for_each(|choice| (choice.claimed, choice.suggested) = (false, false));
    }

    /// The target's choices of one kind about an operand.
    pub fn about(&self, kind: ChoiceKind, anchor: Term) -> impl Iterator<Item = usize> {
        self.anchored.get(&anchor).into_iter().flatten().copied().filter(move |&index| self.target[index].kind == kind)
    }
}
