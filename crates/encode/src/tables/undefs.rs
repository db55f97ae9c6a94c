//! The placeholders that stand for undef, and what is known of their sets.

use llrefine_smt::{Term, TermMap};
use rustc_hash::FxHashMap;

use crate::{Lane, Value};

/// Bits that are plain, or wholly undef piece by piece.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    /// The bits when no piece is undef.
    pub plain: Term,
    /// When each piece is undef, least significant first: one for the whole, or one for each byte.
    pub undef: Vec<Term>,
}

#[derive(Default)]
pub(crate) struct Undefs {
    /// The placeholders that stand in for each plain term.
    pub placeholders: TermMap<Vec<Term>>,
    /// The plain term of each placeholder.
    pub plain: TermMap<Term>,
    pub shapes: TermMap<Shape>,
    /// When each plain term was last seen to be wholly undef.
    pub flags: TermMap<Term>,
    /// The target's probes, by what is observed, which look it is, and placeholder.
    pub probes: FxHashMap<(Term, u8, Term), Term>,
    /// The target's probes of each plain term.
    pub probes_of: TermMap<Vec<Term>>,
}

#[derive(Default)]
pub(crate) struct PartialSets {
    /// For each plain term, when its placeholders may stand for less than all values.
    pub partial: TermMap<Term>,
    /// For each plain term, the target's picks, and when each is a member.
    pub picks: TermMap<Vec<(Term, Term)>>,
    /// For each plain term, a member that differs from it.
    pub others: TermMap<Term>,
    /// Each undef condition as it is when no input is undef.
    pub whole: TermMap<Term>,
    /// The lane that each of the target's `freeze` choices was made for.
    pub frozen: TermMap<Lane>,
    /// What names the look at each value that the target hands out.
    pub looks: FxHashMap<Value, Term>,
    pub restricted: bool,
}
