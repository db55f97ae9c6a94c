//! The ways in which the target's execution can fail to refine the source's.

use llrefine_encode::{Access, Difference, Execution, Exit, Interaction, Mismatch, Pointer, Runs, Side};
use llrefine_semantics::Axis;
use llrefine_smt::{Sort, Term, TermSet};

/// What goes wrong. Events, queries and accesses are given by their places in the execution's lists.
#[derive(Clone, Debug)]
pub enum FailureKind {
    /// The target is UB at this step.
    Ub(usize),
    /// One side has an event that the other lacks.
    LoneEvent(Side, usize),
    /// Two corresponding events, the source's first, differ in an argument.
    Argument([usize; 2], Option<Difference>),
    /// The target makes a call that writes nothing, and the source does not.
    LoneQuery(usize),
    /// The two end in different ways.
    Outcome,
    Poison,
    Value(Difference),
    /// Memory differs at these corresponding events, or else at the end.
    Memory(Option<[usize; 2]>, Mismatch),
    /// A constant that the environment can read has other contents.
    Constant(String),
    NewStore(usize),
    /// The environment frees, at this step, what the target has moved to the stack.
    StackFree(usize),
    /// The target does something at this step, or at its end, that it claims not to, or that others can tell.
    Claim(Option<usize>, &'static str),
    /// Not a failure, but the model cannot rule one out.
    UncheckedObligation(String),
}

/// One way to fail, and when it happens.
#[derive(Clone, Debug)]
pub struct FailureCondition {
    pub condition: Term,
    pub kind: FailureKind,
}

impl FailureKind {
    /// Why no proof stands, if this is no failure that a counterexample could show.
    pub fn unchecked_obligation(&self) -> Option<&str> {
        if let Self::UncheckedObligation(why) = self { Some(why) } else { None }
    }
}

/// Every way to fail, given that the source is defined and stays within the bound.
pub fn refinement(runs: Runs<'_, '_>) -> Vec<FailureCondition> {
    let mut failures = Vec::new();
    let add = &mut |condition, kind| {
        failures.extend((condition != Term::FALSE).then_some(FailureCondition { condition, kind }))
    };
    let excused: TermSet = runs.source.faults.iter().map(|&(fault, _)| fault).collect();
    for &(fault, step) in runs.target.faults.iter().filter(|(fault, _)| !excused.contains(fault)) {
        add(fault, FailureKind::Ub(step));
    }
    let on_heap: Vec<_> =
        runs.context.allocations(Side::Source).iter().filter(|it| it.is_heap()).map(|it| it.index).collect();
    for &(freed, _, step) in runs.target.stack_frees.iter().filter(|(_, slot, _)| on_heap.contains(slot)) {
        add(freed, FailureKind::StackFree(step));
    }
    events(runs, add);
    queries(runs, add);
    outcomes(runs, add);
    new_stores(runs, add);
    for (name, differs) in runs.context.changed_constants(runs.source, runs.target) {
        add(differs, FailureKind::Constant(name));
    }
    let outside = runs.outside_failures();
    outside.certain.into_iter().for_each(|(when, step, why)| add(when, FailureKind::Claim(Some(step), why)));
    outside.possible.into_iter().for_each(|(when, why)| add(when, FailureKind::UncheckedObligation(why)));
    failures
}

fn events(runs: Runs<'_, '_>, add: &mut impl FnMut(Term, FailureKind)) {
    let (t, old, new) = (runs.context.t, &runs.source.events, &runs.target.events);
    let mut matched = vec![Vec::new(); old.len()];
    let is_twin = |one: &Interaction, other: &Interaction| {
        (one.reach, one.key) == (other.reach, other.key) && one.signature == other.signature
    };
    let has_twin: Vec<_> = old.iter().map(|source| new.iter().any(|target| is_twin(source, target))).collect();
    for (index, target) in new.iter().enumerate() {
        // A side has at most one event with each key, so a twin is the only possible partner.
        let partners: Vec<_> = match old.iter().position(|source| is_twin(source, target)) {
            Some(twin) => vec![twin],
            None => (0..old.len()).filter(|&it| !has_twin[it] && old[it].signature == target.signature).collect(),
        };
        let mut found = Vec::new();
        for partner in partners {
            let source = &old[partner];
            let same = t.eq(source.key, target.key);
            let both = t.all([source.reach, target.reach, same]);
            if both != Term::FALSE {
                found.push(t.and(source.reach, same));
                matched[partner].push(t.and(target.reach, same));
                compare_events(runs, [partner, index], both, add);
            }
        }
        add(t.and(target.reach, t.not(t.any(found))), FailureKind::LoneEvent(Side::Target, index));
    }
    for (index, (source, matched)) in old.iter().zip(matched).enumerate() {
        let lone = t.all([source.reach, t.not(t.any(matched)), runs.target_is_followed()]);
        add(lone, FailureKind::LoneEvent(Side::Source, index));
    }
}

fn compare_events(runs: Runs<'_, '_>, places: [usize; 2], both: Term, add: &mut impl FnMut(Term, FailureKind)) {
    let (context, t) = (runs.context, runs.context.t);
    let (source, target) = (&runs.source.events[places[0]], &runs.target.events[places[1]]);
    for (old, new) in source.arguments.iter().zip(&target.arguments) {
        let (differs, difference) = context.argument_difference(old, new);
        add(t.and(both, differs), FailureKind::Argument(places, difference));
    }
    for mismatch in context.memory_mismatches(&source.view, (Side::Target, &target.view), false) {
        add(t.and(both, mismatch.condition), FailureKind::Memory(Some(places), mismatch));
    }
}

/// A callee may have undefined behavior, so the target may call it only as the source does.
fn queries(runs: Runs<'_, '_>, add: &mut impl FnMut(Term, FailureKind)) {
    let (context, t) = (runs.context, runs.context.t);
    for (index, target) in runs.target.queries.iter().enumerate().filter(|(_, query)| !query.speculatable) {
        let mut partners: Vec<_> = runs.source.queries.iter().filter(|it| it.signature == target.signature).collect();
        partners.sort_by_key(|source| source.key != target.key);
        let mut lone = target.reach;
        for source in partners {
            if t.and(lone, source.reach) != Term::FALSE {
                lone = t.and(lone, t.implies(source.reach, context.query_differs(source, Side::Target, target)));
            }
        }
        add(lone, FailureKind::LoneQuery(index));
    }
}

fn outcomes(runs: Runs<'_, '_>, add: &mut impl FnMut(Term, FailureKind)) {
    let (context, t) = (runs.context, runs.context.t);
    let reach = |exit: &Option<Exit>| exit.as_ref().map_or(Term::FALSE, |exit| exit.reach);
    let endings = |run: &Execution<'_>| [reach(&run.returns), reach(&run.unwinds), run.diverges];
    for (old, new) in endings(runs.source).into_iter().zip(endings(runs.target)) {
        if old != new {
            add(t.all([old, t.not(new), runs.target_is_followed()]), FailureKind::Outcome);
        }
    }
    for exits in [(&runs.source.returns, &runs.target.returns), (&runs.source.unwinds, &runs.target.unwinds)] {
        let (Some(source), Some(target)) = exits else { continue };
        let both = t.and(source.reach, target.reach);
        let difference = context.difference(&source.value, &target.value);
        add(t.and(both, difference.poison), FailureKind::Poison);
        let leak = "the target does not free an object that the source frees, and leaks are not modelled";
        add(t.and(both, context.leaks(&source.view, &target.view)), FailureKind::UncheckedObligation(leak.into()));
        add(t.and(both, difference.value), FailureKind::Value(difference));
        for mismatch in context.memory_mismatches(&source.view, (Side::Target, &target.view), false) {
            add(t.and(both, mismatch.condition), FailureKind::Memory(None, mismatch));
        }
    }
}

fn new_stores(runs: Runs<'_, '_>, add: &mut impl FnMut(Term, FailureKind)) {
    let (context, t) = (runs.context, runs.context.t);
    let key = |it: &Access| (it.reach, it.pointer.object, it.pointer.address, it.size, it.epoch);
    let old: Vec<_> = runs.source.accesses.iter().filter(|it| it.writes).chain(&runs.source.movable_writes).collect();
    let twins: std::collections::HashSet<_> = old.iter().map(|&access| key(access)).collect();
    for (index, new) in runs.target.accesses.iter().enumerate() {
        if !new.writes || new.shared == Term::FALSE || twins.contains(&key(new)) {
            continue;
        }
        let reading = context.reading.of(Axis::NEW_STORES);
        if reading.is_forbidden(t, Term::TRUE) == Term::FALSE {
            return;
        }
        let offset = context.probe("written", Sort::Bv(context.address_width()));
        let covers = |pointer: Pointer, size| {
            let distance = t.sub(new.pointer.address, pointer.address);
            let whole = t.and(t.ule(new.size, size), t.ule(distance, t.sub(size, new.size)));
            let byte = if whole == Term::TRUE { whole } else { t.ult(t.add(distance, offset), size) };
            t.and(t.eq(pointer.object, new.pointer.object), byte)
        };
        let written = old.iter().map(|it| t.all([it.reach, t.eq(it.epoch, new.epoch), covers(it.pointer, it.size)]));
        let undisturbed = t.or(t.is_zero(new.epoch), new.private);
        let writable = runs.source.writable.iter().map(|&(pointer, size)| t.and(undisturbed, covers(pointer, size)));
        let introduced = t.all([new.reach, new.shared, t.ult(offset, new.size), t.not(t.any(written.chain(writable)))]);
        add(reading.is_forbidden(t, introduced), FailureKind::NewStore(index));
    }
}

/// The ways in which calling the target is more than computing a value.
pub fn speculation(runs: Runs<'_, '_>) -> Vec<FailureCondition> {
    let (t, run) = (runs.context.t, runs.target);
    let claim = |condition, step, reason| FailureCondition { condition, kind: FailureKind::Claim(step, reason) };
    let mut failures: Vec<_> = (run.faults.iter())
        .map(|&(fault, step)| {
            claim(fault, Some(step), "the target claims `speculatable`, but can have undefined behavior")
        })
        .collect();
    for call in run.events.iter().chain(&run.queries).filter(|call| !call.speculatable) {
        failures.push(claim(
            call.reach,
            Some(call.step),
            "the target claims `speculatable`, but what it does here is not",
        ));
    }
    for write in run.accesses.iter().filter(|access| access.writes) {
        failures.push(claim(
            t.and(write.reach, write.shared),
            Some(write.step),
            "the target claims `speculatable`, but writes memory",
        ));
    }
    let stops = t.or(run.diverges, run.unwinds.as_ref().map_or(Term::FALSE, |exit| exit.reach));
    failures.push(claim(stops, None, "the target claims `speculatable`, but may not return"));
    failures.extend(run.unchecked_obligations.iter().map(|(condition, why)| FailureCondition {
        condition: *condition,
        kind: FailureKind::UncheckedObligation(why.clone()),
    }));
    failures
}
