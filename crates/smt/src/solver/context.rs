//! Simplifying each conjunct of a formula under the others.

use crate::node::Op;
use crate::{Term, TermMap, Terms};

const PASSES: usize = 4;
/// Splitting visits the formula once for each case. This bounds the nodes visited in all.
const SPLIT_WORK: usize = 100_000;

/// An equivalent formula, often a constant.
pub(super) fn simplify(terms: &Terms, formula: Term) -> Term {
    let formula = propagate(terms, formula);
    refute_cases(terms, formula).map_or(formula, |smaller| propagate(terms, smaller))
}

fn propagate(terms: &Terms, mut formula: Term) -> Term {
    for _ in 0..PASSES {
        let conjuncts = terms.conjuncts(formula);
        if conjuncts.len() < 2 {
            break;
        }
        match one_pass(terms, &conjuncts) {
            Some(simpler) if simpler != formula => formula = simpler,
            _ => break,
        }
    }
    formula
}

/// Replaces each term that a conjunct fixes, wherever else it occurs.
///
/// A fixed term keeps its equation, in which only older terms are replaced, so no conjunct justifies itself.
fn one_pass(terms: &Terms, conjuncts: &[Term]) -> Option<Term> {
    let mut fixed = TermMap::default();
    let mut defining = TermMap::default();
    for &conjunct in conjuncts {
        let (atom, positive) = terms.atom(conjunct);
        if fixed.insert(atom, terms.bool(positive)).is_some_and(|other| other != terms.bool(positive)) {
            return Some(Term::FALSE);
        }
    }
    for &conjunct in conjuncts {
        let is_input = |term| matches!(terms.op(term), Op::Var | Op::Apply(_));
        if let (Op::Eq, &[value, term]) = terms.view(conjunct)
            && (terms.is_const(value) || (value < term && is_input(value) && is_input(term)))
            && !fixed.contains_key(&term)
        {
            fixed.insert(term, value);
            defining.insert(conjunct, (value, term));
        }
    }

    // `own` is a term with its operands replaced, and `seen` is what the terms above it use.
    let (mut own, mut seen) = (TermMap::default(), TermMap::<Term>::default());
    for term in terms.subterms(conjuncts) {
        let rebuilt = match defining.get(&term) {
            Some((value, defined)) => terms.eq(seen[value], own[defined]),
            None => match as_unsigned(terms, term, &fixed) {
                Some(op) => terms.binary(op, seen[&terms.args(term)[0]], seen[&terms.args(term)[1]]),
                None => terms.map_args(term, |arg| seen[&arg]),
            },
        };
        own.insert(term, rebuilt);
        seen.insert(term, fixed.get(&term).map_or(rebuilt, |value| *seen.get(value).unwrap_or(value)));
    }
    let rebuilt = conjuncts.iter().map(|&conjunct| {
        let (atom, positive) = terms.atom(conjunct);
        terms.with_polarity(own[&atom], positive)
    });
    let rebuilt: Vec<_> = rebuilt.collect();
    (rebuilt != conjuncts).then(|| terms.all(rebuilt))
}

/// The unsigned twin of a division whose operands are not negative, by conjuncts that speak only of those operands.
fn as_unsigned(terms: &Terms, term: Term, fixed: &TermMap<Term>) -> Option<Op> {
    let op = [(Op::Sdiv, Op::Udiv), (Op::Srem, Op::Urem)].into_iter().find(|it| it.0 == terms.op(term))?.1;
    let is_natural = |&operand: &Term| {
        let (sign, is_positive) = terms.atom(terms.is_negative(operand));
        *fixed.get(&sign).unwrap_or(&sign) == terms.bool(!is_positive)
    };
    terms.args(term).iter().all(is_natural).then_some(op)
}

/// Drops the cases of the newest disjunction that contradict the rest. In a refinement query, those are
/// the ways in which the target can go wrong.
fn refute_cases(terms: &Terms, formula: Term) -> Option<Term> {
    let mut rest = terms.conjuncts(formula);
    let index = rest.iter().rposition(|&conjunct| terms.op(terms.not(conjunct)) == Op::And)?;
    let cases = terms.disjuncts(rest.remove(index));
    if cases.len() * terms.subterms(&[formula]).len() > SPLIT_WORK {
        return None;
    }
    let rest = terms.all(rest);
    let open: Vec<_> =
        cases.iter().copied().filter(|&case| propagate(terms, terms.and(rest, case)) != Term::FALSE).collect();
    (open.len() < cases.len()).then(|| terms.and(rest, terms.any(open)))
}
