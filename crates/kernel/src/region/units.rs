//! Splitting the ways to fail into the smallest pieces that can be settled one at a time.

use llrefine_encode::mark;
use llrefine_smt::{Term, TermMap, Terms};

/// The most pieces that one way is split into.
const PIECE_LIMIT: usize = 64;

/// Conditions with the same disjunction as `ways`, each with the first way that it comes from. No two depend on one
/// answer of the source's, which could otherwise be given twice.
pub(super) fn units(t: &Terms, failures: &[Term]) -> Vec<(Term, usize)> {
    let pieces: Vec<_> = failures
        .iter()
        .enumerate()
        .flat_map(|(origin, &failure)| split(t, failure).into_iter().map(move |piece| (piece, origin)))
        .collect();
    let mut sets = petgraph::unionfind::UnionFind::new(pieces.len());
    let mut users = TermMap::default();
    for (index, &(piece, _)) in pieces.iter().enumerate() {
        for answer in t.variables(&[piece], mark::ANSWER) {
            sets.union(*users.entry(answer).or_insert(index), index);
        }
    }
    let mut joined = std::collections::BTreeMap::<usize, (Vec<Term>, usize)>::new();
    for (index, (piece, origin)) in pieces.into_iter().enumerate() {
        joined.entry(sets.find(index)).or_insert((Vec::new(), origin)).0.push(piece);
    }
    joined.into_values().map(|(pieces, origin)| (t.any(pieces), origin)).collect()
}

/// For each way, a number that it shares with the ways that the same choices of the source's bear on.
///
/// Such a choice is made once for all of its ways, so they stand or fall together.
pub(super) fn ties(t: &Terms, premise: Term, failures: &[(Term, usize)]) -> Vec<Option<usize>> {
    if t.marks(premise) & mark::SOURCE != 0 {
        return vec![Some(0); failures.len()];
    }
    let mut sets = petgraph::unionfind::UnionFind::new(failures.len());
    let mut users = TermMap::default();
    for (index, &(failure, _)) in failures.iter().enumerate() {
        for choice in t.variables(&[failure], mark::SOURCE) {
            // The addresses of allocations must keep clear of each other, so they count as one choice.
            let choice = if t.marks(choice) & mark::ADDRESS == 0 { choice } else { Term::TRUE };
            sets.union(*users.entry(choice).or_insert(index), index);
        }
    }
    (0..failures.len())
        .map(|index| (t.marks(failures[index].0) & mark::SOURCE != 0).then(|| sets.find(index)))
        .collect()
}

/// A way is usually a guard and then a case for each lane or byte, which is the newest of its conjuncts.
fn split(t: &Terms, failure: Term) -> Vec<Term> {
    let mut guard = t.conjuncts(failure);
    match guard.pop().map(|last| t.disjuncts(last)) {
        Some(cases) if (2..=PIECE_LIMIT).contains(&cases.len()) => {
            let guard = t.all(guard);
            cases.into_iter().map(|case| t.and(guard, case)).collect()
        }
        _ => vec![failure],
    }
}
