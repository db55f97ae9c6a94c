//! Inputs that are any set of values, such as `or undef, 1`, rather than all values.
//!
//! The target picks from such a set freely, and the set is taken to be what it picks. The source may pick only those
//! values, the plain one, and one other that the set must have. Every real set has all of these, so a proof holds for it.

use llrefine_semantics::Axis;
use llrefine_smt::{Term, Terms};

use crate::value::split;
use crate::{PairContext, Role, mark};

/// The most picks of the target's that one of the source's chooses among. Fewer only leave the source less choice.
pub(crate) const PICK_LIMIT: usize = 12;

/// A plain term, and the terms that it selects among, each with when it is the one. A set is that of the arm taken.
fn arms(t: &Terms, plain: Term) -> Vec<(Term, Term)> {
    let (mut found, mut next) = (vec![(plain, Term::TRUE)], 0);
    while let Some(&(term, taken)) = found.get(next).filter(|_| found.len() < PICK_LIMIT) {
        if let Some((test, then, otherwise)) = t.as_ite(term) {
            found.extend([(then, t.and(taken, test)), (otherwise, t.and(taken, t.not(test)))]);
        }
        next += 1;
    }
    // A constant arm is one value or wholly undef, whatever other inputs are.
    found.retain(|&(arm, _)| !t.is_const(arm));
    found
}

impl PairContext<'_> {
    /// Whether an undef input may be any set.
    pub fn has_partial_sets(&self) -> bool {
        self.settings.partial_sets && self.reading.of(Axis::UNDEF).inputs_may_be_partial()
    }

    /// Whether the source had less choice than wholly undef inputs give. A failure is then no counterexample.
    pub fn restricted_source(&self) -> bool {
        self.partial_sets.borrow().restricted
    }

    /// When something that is undef under a condition is wholly so, because no input is the cause.
    pub(crate) fn wholly(&self, undef: Term) -> Term {
        if self.t.is_const(undef) || !self.has_partial_sets() {
            return undef;
        }
        let (t, known) = (self.t, self.partial_sets.borrow().whole.get(&undef).copied());
        known.unwrap_or_else(|| {
            let each = |parts: Vec<Term>| parts.into_iter().map(|part| self.wholly(part));
            let whole = match (t.as_ite(undef), t.conjuncts(undef), t.disjuncts(undef)) {
                _ if self.role_of_input(undef) == Some(Role::Undef) => Term::FALSE,
                (Some((test, then, otherwise)), ..) => t.ite(test, self.wholly(then), self.wholly(otherwise)),
                (_, all, _) if all.len() > 1 => t.all(each(all)),
                (_, _, any) if any.len() > 1 => t.any(each(any)),
                _ => undef,
            };
            self.partial_sets.borrow_mut().whole.insert(undef, whole);
            whole
        })
    }

    /// When something that is undef under a condition may be only partly so.
    pub(crate) fn partly(&self, undef: Term) -> Term {
        let partly = self.t.and(undef, self.t.not(self.wholly(undef)));
        if self.wholly(undef) == undef { Term::FALSE } else { partly }
    }

    pub(crate) fn note_restriction(&self) {
        self.partial_sets.borrow_mut().restricted = true;
    }

    /// Records when the placeholders of a plain term may stand for less than all values.
    pub(crate) fn note_partial(&self, plain: Term, when: Term) {
        if when != Term::FALSE && self.has_partial_sets() {
            let sets = &mut *self.partial_sets.borrow_mut();
            let known = sets.partial.entry(plain).or_insert(when);
            *known = self.t.or(*known, when);
        }
    }

    /// Records a pick of the target's, which is a member when `valid` holds. Its bytes are members of the bytes' sets.
    pub(crate) fn note_pick(&self, plain: Term, pick: Term, valid: Term) {
        let (t, sets) = (self.t, &mut *self.partial_sets.borrow_mut());
        if !sets.partial.contains_key(&plain) {
            return;
        }
        for (arm, taken) in arms(t, plain) {
            sets.picks.entry(arm).or_default().push((pick, t.and(valid, taken)));
        }
        if t.width(plain) > 8 {
            for (plain, pick) in split(t, plain, 8).into_iter().zip(split(t, pick, 8)) {
                sets.picks.entry(plain).or_default().push((pick, valid));
            }
        }
    }

    /// A member other than the plain one, if the set may be partial.
    pub(crate) fn other_member(&self, plain: Term) -> Option<Term> {
        let (t, sets) = (self.t, &mut *self.partial_sets.borrow_mut());
        sets.partial.get(&plain)?;
        Some(*sets.others.entry(plain).or_insert_with(|| {
            let change = self.variable("undef.other", t.sort(plain), Role::Integer, mark::INPUT);
            t.bvxor(plain, t.ite(t.is_zero(change), t.int(t.width(plain), 1), change))
        }))
    }

    /// The target's picks that the source may copy: those in `preferred`, and then the latest. `marks` rules some out.
    pub(crate) fn picks(&self, plain: Term, preferred: &[Term], marks: u8) -> Vec<(Term, Term)> {
        let sets = self.partial_sets.borrow();
        let all = sets.picks.get(&plain).into_iter().flatten().rev().filter(|it| self.t.marks(it.0) & marks == 0);
        let (first, rest): (Vec<_>, Vec<_>) = all.copied().partition(|it| preferred.contains(&it.0));
        first.into_iter().chain(rest.into_iter().take(PICK_LIMIT)).collect()
    }

    /// When two other plain terms stand for one partial set, as when a location is loaded before and after a store
    /// elsewhere. The plain member of a set is any one of its several, so for two sets they can be made to differ.
    pub(crate) fn is_same_set(&self, plain: Term, other: Term) -> Option<Term> {
        let (t, partial) = (self.t, *self.partial_sets.borrow().partial.get(&other)?);
        (plain != other && t.sort(plain) == t.sort(other)).then(|| t.and(partial, t.eq(plain, other)))
    }

    /// `wanted` if the source may pick it, and else the plain value.
    pub(crate) fn admitted(&self, plain: Term, wanted: Term, picks: &[(Term, Term)]) -> Term {
        let t = self.t;
        let Some(partial) = self.partial_sets.borrow().partial.get(&plain).copied() else { return wanted };
        self.note_restriction();
        let other = self.other_member(plain).map(|other| (other, Term::TRUE));
        let is_member = t.any(picks.iter().chain(&other).map(|&(pick, valid)| t.and(valid, t.eq(wanted, pick))));
        t.ite(t.implies(partial, is_member), wanted, plain)
    }
}
