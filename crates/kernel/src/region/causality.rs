//! The source may not choose with knowledge of an answer that depends on its choice.
//!
//! The environment's answers are fixed before the source chooses, and they answer the target's events. A choice that
//! changes an event would get another answer, so undefined behavior that follows from the old one excuses nothing.

use llrefine_encode::{Runs, Side, mark};
use llrefine_smt::{Term, TermSet};

use super::failure::{FailureCondition, FailureKind};

/// When the source has no undefined behavior that counts, and when it has some after leaving the target's events.
pub fn premise(runs: Runs<'_, '_>, failures: &[FailureCondition]) -> (Term, Term) {
    let (t, events) = (runs.context.t, &runs.source.events);
    let is_chosen = |term| t.marks(term) & mark::SOURCE != 0;
    // Each way in which a choice changes an event: the source's step, the condition, and whether the source must go on.
    let departure = |failure: &FailureCondition| match failure.kind {
        FailureKind::Argument([event, _], _)
        | FailureKind::Memory(Some([event, _]), _)
        | FailureKind::LoneEvent(Side::Source, event) => {
            Some((events[event].step, failure.condition, !events[event].may_stop))
        }
        _ => None,
    };
    let mut departures: Vec<_> =
        failures.iter().filter(|failure| is_chosen(failure.condition)).filter_map(departure).collect();
    if departures.is_empty() {
        return (runs.source_is_defined(), Term::FALSE);
    }
    departures.sort_unstable();
    let mut faults = runs.source.faults.clone();
    faults.sort_by_key(|fault| fault.1);
    let answered = dependent_on_answers(runs, &faults.iter().map(|fault| fault.0).collect::<Vec<_>>());

    let (mut pending, mut departed, mut goes_on) = (departures.into_iter().peekable(), Term::FALSE, Term::FALSE);
    let (mut defined, mut unclear) = (Vec::new(), Vec::new());
    for (fault, step) in faults {
        while let Some((_, condition, must_go_on)) = pending.next_if(|departure| departure.0 <= step) {
            departed = t.or(departed, condition);
            goes_on = t.or(goes_on, t.and(t.bool(must_go_on), condition));
        }
        let is_suspect = t.bool(is_chosen(fault) && answered.contains(&fault));
        defined.push(t.implies(fault, t.and(is_suspect, departed)));
        // After an event that is sure to return, every answer might lead to undefined behavior.
        unclear.push(t.all([fault, is_suspect, goes_on]));
    }
    (t.all(defined), t.any(unclear))
}

/// The subterms that depend on something that the environment does after the entry.
fn dependent_on_answers(runs: Runs<'_, '_>, roots: &[Term]) -> TermSet {
    let (t, mut found) = (runs.context.t, TermSet::default());
    for term in t.subterms(roots) {
        let is_answer = t.as_apply(term).is_some() && !runs.context.is_fixed_on_entry(term);
        if is_answer || t.operands(term).iter().any(|operand| found.contains(operand)) {
            found.insert(term);
        }
    }
    found
}
