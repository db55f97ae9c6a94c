//! Splitting a query on a condition that many of its values depend on. Rewriting then often settles each case.

use super::abstraction::is_expensive;
use super::answer::Undecided;
use super::{Limit, Solver};
use crate::node::Op;
use crate::{Model, Sort, Term, TermMap, Terms};

/// The most conditions that are fixed at once.
const DEPTH: u32 = 6;
/// The same, where no case is worth a query.
const CHOICES: u32 = 4;
/// How many of the most used conditions are tried.
const TRIED: usize = 4;
/// The most cases of a disjunction that are solved one by one.
const LANES: usize = 64;
/// An expensive operator weighs as much as this many others.
const WEIGHT: usize = 60;
/// The most nodes in all the cases of one shift amount.
const SHIFT_WORK: usize = 20_000;

fn weight(terms: &Terms, formula: Term) -> usize {
    terms.subterms(&[formula]).into_iter().map(|node| if is_expensive(terms, node) { WEIGHT } else { 1 }).sum()
}

/// Two formulas whose disjunction is `formula`, if together they are not much more than it.
fn split(terms: &Terms, formula: Term) -> Option<[Term; 2]> {
    let mut uses = TermMap::<usize>::default();
    for node in terms.subterms(&[formula]) {
        let (choices, worth) =
            if is_expensive(terms, node) { (terms.args(node), WEIGHT) } else { (std::slice::from_ref(&node), 1) };
        for (condition, ..) in choices.iter().filter_map(|&choice| terms.as_ite(choice)) {
            for part in terms.conjuncts(condition) {
                *uses.entry(terms.atom(part).0).or_default() += worth;
            }
        }
    }
    let mut conditions: Vec<_> = uses.into_iter().collect();
    conditions.sort_unstable_by_key(|&(condition, uses)| (std::cmp::Reverse(uses), condition));
    let cases = |condition: Term| {
        [true, false].map(|holds| {
            let rest = terms.substitute(&[formula], &TermMap::from_iter([(condition, terms.bool(holds))]))[0];
            super::context::simplify(terms, terms.and(rest, terms.with_polarity(condition, holds)))
        })
    };
    let weighed = conditions
        .into_iter()
        .take(TRIED)
        .map(|(condition, _)| cases(condition))
        .map(|cases| (cases.iter().map(|&case| weight(terms, case)).sum::<usize>(), cases));
    weighed.min().filter(|&(sum, _)| 10 * sum < 14 * weight(terms, formula)).map(|(_, cases)| cases)
}

/// Whether rewriting and a truth table refute a formula for each way that its few choices between values can go.
pub(super) fn refutes_each_choice(terms: &Terms, formula: Term, depth: u32) -> bool {
    let chooses =
        |node: Term| terms.as_ite(node).filter(|_| terms.sort(node) != Sort::Bool).map(|it| terms.atom(it.0).0);
    let Some(condition) = terms.subterms(&[formula]).into_iter().rev().find_map(chooses).filter(|_| depth < CHOICES)
    else {
        return false;
    };
    [true, false].into_iter().all(|holds| {
        let rest = terms.substitute(&[formula], &TermMap::from_iter([(condition, terms.bool(holds))]))[0];
        let case = super::context::simplify(terms, terms.and(rest, terms.with_polarity(condition, holds)));
        case == Term::FALSE
            || super::exhaustive::refutes_skeleton(terms, case)
            || refutes_each_choice(terms, case, depth + 1)
    })
}

/// One formula for each case of a disjunction whose cases have little in common, such as the lanes of a vector.
fn split_disjunction(terms: &Terms, formula: Term) -> Option<Vec<Term>> {
    let mut rest = terms.conjuncts(formula);
    let index = rest.iter().rposition(|&conjunct| terms.op(terms.not(conjunct)) == Op::And)?;
    let (cases, rest) = (terms.disjuncts(rest.remove(index)), terms.all(rest));
    if cases.len() > LANES {
        return None;
    }
    let cases: Vec<_> = cases.into_iter().map(|case| terms.and(rest, case)).collect();
    let words = |formula| {
        terms.subterms(&[formula]).into_iter().filter(|&it| terms.width(it) > 1 && !terms.is_const(it)).count()
    };
    let (sizes, whole): (Vec<_>, _) = (cases.iter().map(|&case| words(case)).collect(), words(formula));
    (10 * sizes.iter().sum::<usize>() < 14 * whole && sizes.iter().all(|size| 10 * size < 7 * whole)).then_some(cases)
}

/// One formula for each value of the amount that the most shifts use, and one for the rest.
fn split_shift(terms: &Terms, formula: Term) -> Option<Vec<Term>> {
    let (nodes, mut uses) = (terms.subterms(&[formula]), TermMap::<(usize, u32)>::default());
    for &node in nodes.iter().filter(|&&node| matches!(terms.op(node), Op::Shl | Op::Lshr | Op::Ashr)) {
        let mut amount = terms.args(node)[1];
        while let (Op::Concat | Op::Add, &[k, inner]) = terms.view(amount)
            && terms.is_const(k)
        {
            amount = inner;
        }
        let (count, width) = uses.entry(amount).or_default();
        (*count, *width) = (*count + 1, terms.width(node).max(*width));
    }
    let (amount, (count, width)) = uses.into_iter().max_by_key(|&(amount, uses)| (uses, amount))?;
    let values = width.min(1 << terms.width(amount).min(16));
    if count < 2 || nodes.iter().any(|&node| is_expensive(terms, node)) || nodes.len() * values as usize > SHIFT_WORK {
        return None;
    }
    let number = |value: u32| terms.int(terms.width(amount), value.into());
    let case = |value| {
        let rest = terms.substitute(&[formula], &TermMap::from_iter([(amount, number(value))]))[0];
        terms.and(rest, terms.eq(amount, number(value)))
    };
    // In the last case the shifts remain, but they are usually poison.
    let beyond = terms.and(formula, terms.ult(number(values - 1), amount));
    Some((0..values).map(case).chain([beyond]).collect())
}

impl Solver {
    /// The answer, if the formula falls apart into easier cases.
    pub(super) fn solve_by_cases(
        &mut self,
        terms: &Terms,
        formula: Term,
        limit: Limit,
    ) -> Option<Result<Option<Model>, Undecided>> {
        let depth = self.depth;
        if depth >= DEPTH {
            return None;
        }
        let (cases, deeper) = match split_disjunction(terms, formula).or_else(|| split(terms, formula).map(Vec::from)) {
            Some(cases) => (cases, depth + 1),
            None => (split_shift(terms, formula)?, DEPTH),
        };
        self.count("case splits", 1);
        self.depth = deeper;
        let found = cases.into_iter().map(|case| self.decide(terms, case, limit)).find(|found| *found != Ok(None));
        self.depth = depth;
        Some(found.unwrap_or(Ok(None)))
    }
}
