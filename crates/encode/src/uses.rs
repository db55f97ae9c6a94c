//! Which of the target's uses of an undef value each of the source's corresponds to.
//!
//! Uses are numbered as they meet, so removing or reordering one renumbers the others. Their places in the two
//! expressions still correspond: under subterms that are equal when nothing is undef.

use llrefine_smt::{Sort, Term, TermMap, TermSet, Terms};

use crate::mark;
use crate::value::join;

/// Larger expressions are left to the search.
const SIZE_LIMIT: usize = 20_000;
const GOAL_LIMIT: usize = 16;

/// The subterms that contain one of some variables, newest first, each with its value when those are plain.
fn shadows(t: &Terms, roots: &[Term], plain: &TermMap<Term>) -> (Vec<Term>, TermMap<Term>) {
    let (mut found, mut seen) = (t.subterms(roots), TermSet::default());
    found.retain(|&term| {
        (plain.contains_key(&term) || t.operands(term).iter().any(|it| seen.contains(it))) && seen.insert(term)
    });
    found.reverse();
    found.truncate(SIZE_LIMIT);
    let shadows = found.iter().copied().zip(t.substitute(&found, plain)).collect();
    (found, shadows)
}

/// Maps variables of the source's terms to variables of the target's. Each side gives its variables' plain values.
pub(crate) fn corresponding_uses(
    t: &Terms,
    source: (&[Term], &TermMap<Term>),
    target: (&[Term], &TermMap<Term>),
) -> TermMap<Term> {
    let ((own, own_shadows), (theirs, their_shadows)) =
        (shadows(t, source.0, source.1), shadows(t, target.0, target.1));
    let mut by_shadow = TermMap::<Vec<Term>>::default();
    for &term in theirs.iter().filter(|&&term| !t.is_var(term)) {
        by_shadow.entry(their_shadows[&term]).or_default().push(term);
    }
    let (mut partners, mut taken) = (TermMap::<Term>::default(), TermSet::default());
    for term in own {
        // A subterm whose parent has no partner starts afresh, with one that is still free if there is any.
        let alike = by_shadow.get(&own_shadows[&term]).map_or(&[][..], Vec::as_slice);
        let afresh = || alike.iter().find(|it| !taken.contains(*it)).or(alike.first()).copied();
        let Some(partner) = partners.get(&term).copied().or_else(|| afresh().filter(|_| !t.is_var(term))) else {
            continue;
        };
        taken.insert(partner);
        let mut unused = t.operands(partner).to_vec();
        for operand in t.operands(term) {
            let is_alike = |other: &Term| {
                t.is_var(*other) == t.is_var(*operand)
                    && their_shadows.get(other).is_some_and(|it| own_shadows.get(operand) == Some(it))
            };
            if let Some(index) = unused.iter().position(is_alike) {
                let other = unused.remove(index);
                partners.entry(*operand).or_insert(other);
                taken.insert(other);
            }
        }
    }
    partners.retain(|term, _| source.1.contains_key(term));
    partners
}

/// For each answer, the terms that it occurs in and what they should equal. A bitcast spreads an answer over several
/// lanes, so those are also taken together.
pub(crate) fn goals_by_answer(t: &Terms, terms: &[Term], wanted: &[Term]) -> TermMap<Vec<(Term, Term)>> {
    let mut found = TermMap::<Vec<_>>::default();
    for (&term, &wanted) in terms.iter().zip(wanted).filter(|(term, _)| t.sort(**term) != Sort::Bool) {
        for answer in t.variables(&[term], mark::ANSWER) {
            let goals = found.entry(answer).or_default();
            goals.extend((goals.len() < GOAL_LIMIT).then_some((term, wanted)));
        }
    }
    for (&answer, goals) in &mut found {
        if goals.len() > 1 && goals.iter().map(|goal| t.width(goal.0)).sum::<u32>() == t.width(answer) {
            goals.insert(0, (join(t, goals.iter().map(|goal| goal.0)), join(t, goals.iter().map(|goal| goal.1))));
        }
    }
    found
}
