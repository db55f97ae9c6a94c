//! Guesses at the source's choices of sign and NaN, where the target has no operation with the same result.
//!
//! The last operation of an expression can give the result any sign, quiet it, or make it the preferred NaN. So it
//! imitates the target's last operation on the same inputs, and the earlier ones change nothing.

use llrefine_smt::{Term, TermMap, Terms};

use crate::ops::float::ledger::Flip;
use crate::{Execution, PairContext, mark};

/// Beyond this many choices, finding the inputs of each would cost more than it saves.
const LIMIT: usize = 512;

/// The arguments, bytes and call results that a value is computed from.
pub(super) fn inputs(t: &Terms, anchor: Term) -> Vec<Term> {
    let mut found = [t.variables(&[anchor], mark::INPUT), t.applications(&[anchor])].concat();
    found.sort_unstable();
    found
}

pub(crate) fn improve_guesses(context: &PairContext<'_>, target: &Execution<'_>, source: &Execution<'_>) {
    let (t, own, theirs) = (context.t, &source.floats.flips, &target.floats.flips);
    let is_alike = |one: &Flip, other: &Flip| t.sort(one.variable) == t.sort(other.variable);
    let is_unmatched =
        |flip: &&Flip, others: &[Flip]| !others.iter().any(|it| it.anchor == flip.anchor && is_alike(it, flip));
    if own.len() + theirs.len() > LIMIT {
        return;
    }
    let free = theirs.iter().filter(|flip| is_unmatched(flip, own));
    let mut free: Vec<_> = free.map(|flip| (flip, inputs(t, flip.anchor))).collect();
    let mut guesses = TermMap::default();
    for flip in own.iter().rev().filter(|flip| is_unmatched(flip, theirs)) {
        let (needed, width) = (inputs(t, flip.anchor), t.width(flip.variable));
        let mut found = Vec::new();
        if let Some(index) = free.iter().rposition(|(other, inputs)| is_alike(flip, other) && *inputs == needed) {
            let other = free.remove(index).0;
            let same = t.bvxor(t.bvxor(flip.sign, other.sign), t.float_sign(other.variable));
            let with_sign = |sign| if width == 1 { sign } else { t.float_with_sign(other.variable, sign) };
            found.extend([with_sign(same), with_sign(t.bvnot(same)), other.variable]);
        }
        guesses.insert(flip.variable, [found, vec![t.zero(width)]].concat());
    }
    for choice in &mut context.choices.borrow_mut().source {
        if let Some(better) = guesses.remove(&choice.variable) {
            choice.guesses.splice(..0, better);
        }
    }
}
