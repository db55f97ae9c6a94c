//! Which of the target's allocations each of the source's stands for.
//!
//! Any pairing is sound for a proof. It matters only for allocations that the environment gets to see, so they are
//! paired in the order in which it does.

use llrefine_encode::{PairContext, Runs, Side};
use llrefine_kernel::region::{FailureCondition, FailureKind};
use llrefine_smt::{Model, Term, TermMap};

pub(crate) const UNCLEAR: &str =
    "the target hands out another object in place of one of the source's own, which is not modelled";

/// Why a counterexample may be an artefact of the pairing.
pub(crate) enum Objection {
    Better(Vec<Option<usize>>),
    Unclear,
}

fn distinct(escapes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut seen = std::collections::BTreeSet::new();
    escapes.into_iter().filter(|&index| seen.insert(index)).collect()
}

/// The present pairing, changed so that each first index stands for the second.
fn amended(context: &PairContext<'_>, changes: &[(usize, usize)]) -> Option<Vec<Option<usize>>> {
    let in_target: Vec<_> = context.allocations(Side::Target).iter().map(|allocation| allocation.index).collect();
    let partner = |index: usize| match changes.iter().find(|change| change.0 == index) {
        Some(&(_, partner)) => Some(partner),
        None => (in_target.contains(&index) && changes.iter().all(|change| change.1 != index)).then_some(index),
    };
    let partners = context.allocations(Side::Source).iter().map(|allocation| partner(allocation.index)).collect();
    changes.iter().any(|(old, new)| old != new).then_some(partners)
}

/// Pairs the allocations that may escape on one side only.
pub(crate) fn by_escapes(runs: Runs<'_, '_>) -> Option<Vec<Option<usize>>> {
    let [old, new] = [runs.source, runs.target]
        .map(|run| distinct(run.escapes.iter().filter(|(when, _)| *when != Term::FALSE).map(|&(_, index)| index)));
    let lone =
        |own: &[usize], other: &[usize]| own.iter().copied().filter(|it| !other.contains(it)).collect::<Vec<_>>();
    amended(runs.context, &lone(&old, &new).into_iter().zip(lone(&new, &old)).collect::<Vec<_>>())
}

pub(crate) fn objection(
    runs: Runs<'_, '_>,
    failures: &[FailureCondition],
    model: &Model,
    guess: &TermMap<Term>,
) -> Option<Objection> {
    let (context, t) = (runs.context, runs.context.t);
    let evaluate = |terms: Vec<Term>| {
        let terms: Vec<_> = terms.into_iter().map(|term| context.member(term)).collect();
        model.eval_all(t, &t.substitute(&terms, guess))
    };
    let [old, new] = [runs.source, runs.target].map(|run| {
        let happens = evaluate(run.escapes.iter().map(|escape| escape.0).collect());
        run.escapes.iter().zip(happens).filter(|(_, happens)| happens.is_one()).map(|(it, _)| it.1).collect::<Vec<_>>()
    });
    let (first, second) = (distinct(old.clone()), distinct(new));
    if first.len() == second.len()
        && let Some(better) = amended(context, &first.into_iter().zip(second).collect::<Vec<_>>())
    {
        return Some(Objection::Better(better));
    }
    if old.is_empty() {
        return None;
    }
    // A callee that does not keep a pointer cannot tell one object from another with the same contents.
    // One that may can tell the caller's objects from the function's own.
    let swaps_object = |old: &[llrefine_encode::Argument], new: &[llrefine_encode::Argument], discerns: bool| {
        let own = if discerns { 2 } else { 1 };
        let lanes = old.iter().zip(new).flat_map(|(old, new)| old.lanes().iter().zip(new.lanes()));
        lanes.filter_map(|(old, new)| old.provenance.zip(new.provenance)).any(|(old, new)| {
            let objects = evaluate(vec![old.object, new.object]);
            objects[0] != objects[1]
                && objects.iter().all(|it| !it.is_zero())
                && objects.iter().filter(|it| it.is_negative()).count() >= own
        })
    };
    let failing = evaluate(failures.iter().map(|failure| failure.condition).collect());
    let is_unclear = failures.iter().zip(failing).filter(|(_, fails)| fails.is_one()).any(|(failure, _)| match failure
        .kind
    {
        FailureKind::Argument([old, new], ..) => {
            let (old, new) = (&runs.source.events[old], &runs.target.events[new]);
            swaps_object(&old.arguments, &new.arguments, runs.source.discerning_calls.contains(&old.step))
        }
        FailureKind::LoneQuery(new) => {
            let new = &runs.target.queries[new];
            runs.source
                .queries
                .iter()
                .any(|old| old.signature == new.signature && swaps_object(&old.arguments, &new.arguments, false))
        }
        // Two objects that are never alive together, or are empty, may become one.
        FailureKind::Memory(_, ref mismatch) => mismatch.bytes[0].iter().zip(&mismatch.bytes[1]).any(|(old, new)| {
            let objects = evaluate([old, new].iter().filter_map(|lane| Some(lane.provenance?.object)).collect());
            objects[0] != objects[1] && objects.iter().all(|id| id.is_negative() && id.popcount() > 1)
        }),
        _ => false,
    });
    is_unclear.then_some(Objection::Unclear)
}
