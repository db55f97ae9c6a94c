//! Splitting a query on a condition that many of its values depend on. Rewriting then often settles each case.

use super::abstraction::is_expensive;
use super::{Limit, Solver};
use crate::{Model, Term, TermMap, Terms};

/// The most conditions that are fixed at once.
const DEPTH: u32 = 6;
/// How many of the most used conditions are tried.
const TRIED: usize = 4;
/// An expensive operator weighs as much as this many others.
const WEIGHT: usize = 60;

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

impl Solver {
    /// The answer, if the formula falls apart into easier cases.
    pub(super) fn solve_by_cases(
        &mut self,
        terms: &Terms,
        formula: Term,
        limit: Limit,
    ) -> Option<Result<Option<Model>, String>> {
        let cases = (self.depth < DEPTH).then(|| split(terms, formula))??;
        self.count("case splits", 1);
        self.depth += 1;
        let found = cases.into_iter().map(|case| self.decide(terms, case, limit)).find(|found| *found != Ok(None));
        self.depth -= 1;
        Some(found.unwrap_or(Ok(None)))
    }
}
