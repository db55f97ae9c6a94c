//! Giving names to the parts that two terms share, where flat operators hide them.
//!
//! `s + y` does not mention the sum `s`, whose addends it has taken in. A solver that has to find `s` again in a circuit
//! is slow. With a variable for `s`, the two terms are more general, so their equality implies that of the old ones.

use super::window::window;
use crate::invert::inverse;
use crate::node::{Args, Op};
use crate::{Bv, Term, TermMap, TermSet, Terms};

/// How many nodes from the top are looked at, and the most parts that get a name.
const REACH: usize = 10;
const NAMES: usize = 4;

/// The two terms with variables for their shared parts, if they have any.
pub(super) fn generalised(terms: &Terms, pair: [Term; 2]) -> Option<[Term; 2]> {
    let step = |pair: &[Term; 2]| {
        let (inside, cuts) = window(terms, pair[0], pair[1], REACH, 0);
        let is_flat = |term: &Term| matches!(terms.op(*term), Op::Add | Op::BvAnd | Op::BvOr | Op::BvXor);
        let mut flat: Vec<_> = inside.union(&cuts).copied().filter(is_flat).collect();
        flat.sort_unstable_by(|one, other| other.cmp(one));
        let wholes = || flat.iter().copied().filter(|whole| inside.contains(whole));
        let named = flat.iter().filter(|part| !pair.contains(part)).find_map(|&part| {
            let mut alike = wholes().filter(|&whole| whole != part && terms.op(whole) == terms.op(part));
            match terms.op(part) {
                Op::Add | Op::BvXor => {
                    let others = inside.iter().filter(|&&it| terms.op(it) != terms.op(part) && !is_scaled(terms, it));
                    let kept = others.flat_map(|&other| terms.args(other)).copied().collect();
                    by_inversion(terms, part, &alike.collect::<Vec<_>>(), &kept)
                }
                _ => alike.find_map(|whole| by_inclusion(terms, part, whole)),
            }
        })?;
        terms.substitute(pair, &named).try_into().ok()
    };
    std::iter::successors(step(&pair), step).take(NAMES).last()
}

fn is_scaled(terms: &Terms, term: Term) -> bool {
    matches!(terms.view(term), (Op::Mul, &[factor, _]) if terms.is_const(factor))
}

/// An operand of `flat` without the constant factor that it has in a sum, and that factor.
fn factors(terms: &Terms, flat: Term, operand: Term) -> (Term, Option<&Bv>) {
    if terms.op(flat) == Op::Add && is_scaled(terms, operand) {
        (terms.args(operand)[1], terms.value(terms.args(operand)[0]))
    } else {
        (operand, None)
    }
}

/// Solves `part = name` for one of its operands that is also in one of `wholes`, and is not to be `kept`.
fn by_inversion(terms: &Terms, part: Term, wholes: &[Term], kept: &TermSet) -> Option<TermMap<Term>> {
    let (operand, (unknown, factor)) = (terms.args(part).iter().rev())
        .map(|&operand| (operand, factors(terms, part, operand)))
        .find(|&(_, (unknown, factor))| {
            let has = |&whole: &Term| terms.args(whole).iter().any(|&it| factors(terms, whole, it).0 == unknown);
            !terms.is_const(unknown)
                && !kept.contains(&unknown)
                && factor.is_none_or(|it| it.bit(0))
                && wholes.iter().any(has)
        })?;
    let name = terms.var("part", terms.sort(part));
    let value = match terms.op(part) {
        Op::Add => terms.sub(name, terms.sub(part, operand)),
        _ => terms.bvxor(name, terms.bvxor(part, operand)),
    };
    let value = factor.map_or(value, |factor| terms.mul(value, terms.constant(inverse(factor))));
    Some(TermMap::from_iter([(unknown, value), (part, name)]))
}

/// Names `part` in `whole`, if that has all of its operands.
fn by_inclusion(terms: &Terms, part: Term, whole: Term) -> Option<TermMap<Term>> {
    let (own, (op, all)) = (terms.args(part), terms.view(whole));
    own.iter().all(|operand| all.contains(operand)).then(|| {
        let name = terms.var("part", terms.sort(part));
        let rest: Args = all.iter().copied().filter(|operand| !own.contains(operand)).chain([name]).collect();
        TermMap::from_iter([(part, name), (whole, terms.build(op, terms.sort(whole), &rest))])
    })
}
