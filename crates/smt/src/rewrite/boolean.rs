//! Conjunctions, and through negation disjunctions.
//!
//! A *literal* is any operand of the conjunction. A *clause* is a literal that negates a conjunction.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::bv::mask;
use crate::facts::Interval;
use crate::node::{Args, Op};
use crate::{Sort, Term, Terms};

/// A conjunction this long is *sealed*: it stays nested, so that a chain of them takes linear space.
const SEALED: usize = 32;
/// How many sealed conjunctions are searched for a literal.
const SEALED_SEARCHED: usize = 6;
/// Rules that compare every pair apply to at most this many clauses, or bounds on one term.
const PAIRED_CLAUSES: usize = 12;
const PAIRED_BOUNDS: usize = 64;
/// How far to look inside a literal for parts that the others decide.
const DECIDE_DEPTH: u32 = 3;

/// Sorted lists of literals that are taken to hold.
pub(super) struct Assumed<'a> {
    terms: &'a Terms,
    lists: SmallVec<[&'a [Term]; SEALED_SEARCHED + 1]>,
    visits_left: Cell<usize>,
}

impl<'a> Assumed<'a> {
    pub fn new(terms: &'a Terms, literals: &'a [Term]) -> Self {
        let mut lists = SmallVec::<[_; SEALED_SEARCHED + 1]>::from_slice(&[literals]);
        let mut next = 0;
        while let Some(&list) = lists.get(next) {
            next += 1;
            let nested = list.iter().take(2 * SEALED).filter(|&&literal| terms.op(literal) == Op::And);
            let room = SEALED_SEARCHED + 1 - lists.len();
            lists.extend(nested.map(|&literal| terms.args(literal)).take(room));
        }
        Self { terms, lists, visits_left: Cell::new(256 + 16 * literals.len()) }
    }

    /// Whether `term` or its negation is in one of the lists from `first` on.
    fn find(&self, term: Term, first: usize) -> Option<bool> {
        // A literal and its negation are neighbours, so one search finds either.
        let (atom, positive) = self.terms.atom(term);
        let near = |list: &&&[Term]| list.last().is_some_and(|&last| atom <= last && list[0].0 <= atom.0 + 1);
        self.lists[first..].iter().filter(near).find_map(|list| {
            let found = list[list.partition_point(|&literal| literal < atom)];
            (self.terms.atom(found).0 == atom).then_some((found == atom) == positive)
        })
    }

    /// The truth of `term`, if the literals plainly settle it.
    pub fn decide(&self, term: Term) -> Option<bool> {
        self.decide_within(term, DECIDE_DEPTH)
    }

    fn decide_within(&self, term: Term, depth: u32) -> Option<bool> {
        self.visits_left.set(self.visits_left.get().checked_sub(1)?);
        if let Some(found) = self.find(term, 0) {
            return Some(found);
        }
        let (atom, positive) = self.terms.atom(term);
        let (Op::And, parts) = self.terms.view(atom) else { return None };
        let depth = depth.checked_sub(1)?;
        let mut all_hold = true;
        for &part in parts.iter().take(2 * SEALED) {
            match self.decide_within(part, depth) {
                Some(false) => return Some(!positive),
                Some(true) => {}
                None => all_hold = false,
            }
        }
        (all_hold && parts.len() <= 2 * SEALED).then_some(positive)
    }

    /// One of the literals, simplified by the others.
    ///
    /// Only strict subterms are decided, so all literals can be simplified at once without circularity.
    fn reduce(&self, literal: Term) -> Term {
        let terms = self.terms;
        let (atom, positive) = terms.atom(literal);
        match terms.view(atom) {
            (Op::And, parts) if !positive && parts.len() <= self.visits_left.get() => {}
            (Op::Ite | Op::Eq, &[first, ..]) if terms.sort(first) == Sort::Bool => {}
            _ => return literal,
        }
        terms.with_polarity(terms.map_args(atom, |part| self.decide(part).map_or(part, |b| terms.bool(b))), positive)
    }
}

impl Terms {
    /// A Boolean without its negation, and whether it had none.
    pub(crate) fn atom(&self, literal: Term) -> (Term, bool) {
        self.operand_of(Op::Not, literal).map_or((literal, true), |atom| (atom, false))
    }

    pub(crate) fn with_polarity(&self, term: Term, positive: bool) -> Term {
        if positive { term } else { self.not(term) }
    }

    pub(super) fn rewrite_and(&self, args: &[Term]) -> Term {
        let mut literals: Args = args.iter().flat_map(|&arg| self.flattened(Op::And, arg, SEALED - 1)).collect();
        literals.sort_unstable();
        literals.dedup();
        if literals.windows(2).any(|pair| self.not(pair[0]) == pair[1]) {
            return Term::FALSE;
        }
        if let [only] = *literals {
            return only;
        }
        self.propagate(&literals, args)
            .or_else(|| self.compare_bounds(&literals))
            .or_else(|| self.combine_clauses(&literals))
            .unwrap_or_else(|| self.intern(Op::And, Sort::Bool, &literals))
    }

    /// Simplifies each literal under the others.
    fn propagate(&self, literals: &[Term], args: &[Term]) -> Option<Term> {
        // When one conjunction is extended, its literals that predate the additions cannot mention them.
        let oldest = |&arg: &Term| if self.op(arg) == Op::And { self.args(arg)[0] } else { arg };
        let mut starts: Args = args.iter().map(oldest).collect();
        starts.sort_unstable();
        let settled_below = starts.get(1).copied().unwrap_or(Term::TRUE);

        let assumed = Assumed::new(self, literals);
        let reduce = |&literal: &Term| match assumed.find(literal, 1) {
            Some(known) => self.bool(known),
            None if literal < settled_below => literal,
            None => assumed.reduce(literal),
        };
        let reduced: Args = literals.iter().map(reduce).collect();
        (*reduced != *literals).then(|| self.all(reduced))
    }

    /// The term that `literal` compares with a constant, and exactly the values for which it holds.
    fn bound(&self, literal: Term) -> Option<(Term, Interval)> {
        let (atom, positive) = self.atom(literal);
        let number = |term| self.facts(term)?.value();
        let (mut subject, mut values) = match self.view(atom) {
            (Op::Eq, &[k, x]) => (x, Interval::new(self.width(x), number(k)?, Some(0))),
            (op @ (Op::Ult | Op::Slt), &[x, k]) => {
                let (limit, width) = (number(k)?, self.width(x));
                let least = if op == Op::Slt { 1 << (width - 1) } else { 0 };
                (x, Interval::new(width, least, Some((limit ^ least).checked_sub(1)?)))
            }
            _ => return None,
        };
        if let (Op::Extract { low }, &[whole]) = self.view(subject)
            && low + values.width == self.width(whole)
            && self.width(whole) <= 128
        {
            subject = whole;
            values = Interval::new(self.width(whole), values.low << low, Some((values.span << low) | mask(low)));
        }
        if let (Op::Add, &[offset, base]) = self.view(subject)
            && let Some(offset) = number(offset)
        {
            (subject, values) = (base, values.shifted(offset.wrapping_neg()));
        }
        Some((subject, if positive { values } else { values.complement()? }))
    }

    /// Finds bounds on one term that contradict or imply each other.
    fn compare_bounds(&self, literals: &[Term]) -> Option<Term> {
        let mut bounds: Vec<_> = literals.iter().filter_map(|&literal| Some((self.bound(literal)?, literal))).collect();
        bounds.sort_by_key(|&((subject, _), _)| subject);
        let mut implied = Args::new();
        for group in bounds.chunk_by(|a, b| a.0.0 == b.0.0).filter(|group| group.len() <= PAIRED_BOUNDS) {
            for (index, &((_, a), first)) in group.iter().enumerate() {
                for &((_, b), second) in &group[index + 1..] {
                    if a.is_disjoint(b) {
                        return Some(Term::FALSE);
                    } else if b.includes(a) {
                        implied.push(second);
                    } else if a.includes(b) {
                        implied.push(first);
                    }
                }
            }
        }
        implied.sort_unstable();
        let needed = literals.iter().copied().filter(|literal| implied.binary_search(literal).is_err());
        (!implied.is_empty()).then(|| self.all(needed))
    }

    /// The conjunction that `literal` negates, if it is a short clause.
    fn clause(&self, literal: Term) -> Option<&[Term]> {
        let (op, parts) = self.view(self.operand_of(Op::Not, literal)?);
        (op == Op::And && parts.len() <= 2 * SEALED).then_some(parts)
    }

    /// Merges paths that join again, by subsumption, resolution and factoring.
    fn combine_clauses(&self, literals: &[Term]) -> Option<Term> {
        let clauses: SmallVec<[_; 8]> = literals.iter().filter_map(|&l| Some((l, self.clause(l)?))).collect();
        if clauses.len() < 2 {
            return None;
        }
        let replacing = |old, new| self.all(literals.iter().map(|&literal| if literal == old { new } else { literal }));
        if clauses.len() <= PAIRED_CLAUSES {
            for &(first, a) in &clauses {
                for &(second, b) in clauses.iter().filter(|&&(second, b)| second != first && a.len() <= b.len()) {
                    let mut extra = a.iter().rev().filter(|part| !b.contains(part));
                    match (extra.next(), extra.next()) {
                        (None, _) => return Some(replacing(second, Term::TRUE)),
                        (Some(&pivot), None) if b.contains(&self.not(pivot)) => {
                            let rest = b.iter().copied().filter(|&part| part != self.not(pivot));
                            return Some(replacing(second, self.not(self.all(rest))));
                        }
                        _ => {}
                    }
                }
            }
        }
        if clauses.len() < literals.len() {
            return None;
        }
        // Factoring is kept only if the remainders cover every case. Otherwise it would hide the disjuncts.
        let in_all = |part: &Term| clauses.iter().all(|(_, parts)| parts.contains(part));
        let common: Args = clauses[0].1.iter().copied().filter(in_all).collect();
        let remainder = |parts: &[Term]| self.all(parts.iter().copied().filter(|part| !common.contains(part)));
        let covered = !common.is_empty() && self.any(clauses.iter().map(|(_, parts)| remainder(parts))) == Term::TRUE;
        covered.then(|| self.not(self.all(common)))
    }
}
