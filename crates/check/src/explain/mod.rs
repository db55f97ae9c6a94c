//! From a model to a counterexample that a user can read. Both sides are evaluated again on the way, with no solver.

mod guide;
mod trace;
mod values;

use llrefine_encode::{Difference, ForeignKind, Mismatch, ObjectName, Runs, Side};
use llrefine_kernel::region::{FailureCondition, FailureKind};
use llrefine_smt::{Model, Term, TermMap};

use crate::concrete::Guide;
use crate::search::batch;
use crate::{Counterexample, Input, Obligation};
use values::{Replay, offset_from};

/// What is wrong.
struct Complaint {
    obligation: Obligation,
    reason: String,
    /// The step to point at.
    place: Option<(Side, usize)>,
}

/// The reason, the evidence and the inputs for the interpreter, unless the model shows no failure after all.
pub(crate) fn counterexample(
    runs: Runs<'_, '_>,
    (premise, failures): (Term, &[FailureCondition]),
    model: Model,
    guess: &TermMap<Term>,
) -> Option<(String, Counterexample, Guide)> {
    let context = runs.context;
    let mut roots = vec![premise];
    for failure in failures {
        roots.push(failure.condition);
        let lanes = match &failure.kind {
            FailureKind::Argument(.., Some(Difference { members, .. }))
            | FailureKind::Value(Difference { members, .. }) => members,
            FailureKind::Memory(_, mismatch) => {
                roots.extend([mismatch.object, mismatch.position]);
                &mismatch.bytes
            }
            _ => continue,
        };
        roots.extend(lanes.iter().flatten().flat_map(|lane| lane.terms()));
    }
    roots.extend(context.arguments().iter().flatten().flat_map(|lane| lane.terms()));
    trace::roots(runs.source, &mut roots);
    trace::roots(runs.target, &mut roots);
    let replay = Replay::new(context, model, guess, &roots);
    let failing = failures.iter().filter(|failure| replay.holds(premise) && replay.holds(failure.condition));
    let failure = failing.min_by_key(|failure| (position(runs, &failure.kind), batch(&failure.kind)))?;

    let parameters = context.subject(Side::Source).function.parameters().iter().zip(context.arguments());
    let mut inputs: Vec<_> = parameters
        .map(|(it, value)| Input {
            name: format!("{} {}", it.ty, it.name),
            value: replay.show(Side::Source, &it.ty, value),
        })
        .collect();
    let complaint = complain(runs, &replay, &failure.kind)?;
    let [source, target] = [Side::Source, Side::Target].map(|side| {
        let blamed = complaint.place.filter(|place| place.0 == side).map(|(_, step)| (step, complaint.reason.as_str()));
        trace::tell(runs, &replay, side, blamed)
    });
    let objects = replay.objects.borrow().clone();
    for (number, id) in (1..).zip(objects) {
        if let ObjectName::Foreign(low, high, kind) = context.name_object(Side::Source, id) {
            let [low, high] = [low, high].map(|end| replay.model.eval(context.t, end));
            let kind = match kind {
                ForeignKind::Freed => "freed object",
                ForeignKind::Constant => "constant object",
                ForeignKind::Heap => "heap object",
                ForeignKind::Other => "object",
            };
            let value = format!("{kind} of {} bytes at {:#x}", high.sub(&low).to_big(), low.to_big());
            inputs.push(Input { name: format!("object{number}"), value });
        }
    }
    let mut story = Vec::new();
    for remark in source.remarks.iter().chain(&target.remarks).map(|remark| sentence(remark)) {
        story.extend((!story.contains(&remark)).then_some(remark));
    }
    story.truncate(12);
    story.extend(
        target
            .origin
            .filter(|_| matches!(failure.kind, FailureKind::Ub(_) | FailureKind::Poison | FailureKind::Argument(..))),
    );
    let needs_undef = crate::search::has_undef_input(context, &roots, &replay.model);
    let (obligation, source, target) = (complaint.obligation, source.trace, target.trace);
    let guide = guide::guide(runs, &replay, &failure.kind);
    Some((complaint.reason, Counterexample { obligation, inputs, needs_undef, story, source, target }, guide))
}

/// Remarks that start with a name keep its spelling.
fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().map_or_else(String::new, |first| format!("{}{}.", first.to_ascii_uppercase(), letters.as_str()))
}

/// How far the target has run when a failure shows. The first one causes the others.
fn position(runs: Runs<'_, '_>, kind: &FailureKind) -> usize {
    match *kind {
        FailureKind::Ub(step) | FailureKind::StackFree(step) | FailureKind::Claim(Some(step), _) => step,
        FailureKind::LoneEvent(Side::Target, event)
        | FailureKind::Argument([_, event], ..)
        | FailureKind::Memory(Some([_, event]), _) => runs.target.events[event].step,
        FailureKind::LoneQuery(query) => runs.target.queries[query].step,
        _ => usize::MAX,
    }
}

fn complain(runs: Runs<'_, '_>, replay: &Replay<'_>, kind: &FailureKind) -> Option<Complaint> {
    let (target, at) = (runs.target, |step| Some((Side::Target, step)));
    let (obligation, reason, place) = match kind {
        FailureKind::Ub(step) => {
            let mut causes = target.steps[*step].causes.iter();
            let cause = causes.find(|it| it.kind == llrefine_encode::CauseKind::Ub && replay.holds(it.condition))?;
            (Obligation::UndefinedBehavior, format!("the target has undefined behavior: {}", cause.message), None)
        }
        FailureKind::StackFree(step) => {
            let reason = "the callee frees an object that the target has moved to the stack".into();
            (Obligation::UndefinedBehavior, reason, at(*step))
        }
        FailureKind::LoneEvent(side, index) => {
            let (event, [own, other]) = (&runs.of(*side).events[*index], names(*side));
            let reason = format!("the {own} makes {} where the {other} does not", event.title);
            (Obligation::Events, reason, Some((*side, event.step)))
        }
        FailureKind::LoneQuery(index) => {
            let query = &target.queries[*index];
            let reason = format!("the source does not make {} with these inputs, so it may be UB", query.title);
            (Obligation::Events, reason, at(query.step))
        }
        FailureKind::Argument([_, index], difference) => {
            let event = &target.events[*index];
            let reason = match difference {
                Some(Difference { members: [old, new], .. }) => {
                    let (old, new) = (replay.show_lanes(Side::Source, old), replay.show_lanes(Side::Target, new));
                    format!("{} gets {new} in the target and {old} in the source", event.title)
                }
                None if !matches!(
                    target.steps[event.step].instruction.map(|it| &it.op),
                    Some(llrefine_ir::Op::Call(_))
                ) =>
                {
                    format!("{} reads a location with other contents in the target", event.title)
                }
                None => format!("{} gets a `byval` copy with other contents in the target", event.title),
            };
            (Obligation::Events, reason, at(event.step))
        }
        FailureKind::Outcome => {
            (Obligation::Outcome, "the target does not end in the way that the source does".into(), None)
        }
        FailureKind::Poison => (Obligation::Poison, "the target returns poison where the source does not".into(), None),
        FailureKind::Value(Difference { members: [old, new], .. }) => {
            let exits = [runs.source, target].map(|run| run.returns.as_ref().filter(|exit| replay.holds(exit.reach)));
            let [Some(source), Some(target)] = exits else {
                return Some(Complaint {
                    obligation: Obligation::Value,
                    reason: "the target throws another exception".into(),
                    place: None,
                });
            };
            let ty = &runs.context.subject(Side::Source).function.result;
            let (old, new) = (replay.show(Side::Source, ty, old), replay.show(Side::Target, ty, new));
            let varies = |exit: &llrefine_encode::Exit| exit.value.iter().any(|lane| replay.varies(lane));
            match (varies(source), varies(target)) {
                (false, true) => {
                    (Obligation::Undef, format!("the target returns undef where the source returns {old}"), None)
                }
                (true, _) => (Obligation::Value, format!("the target can return {new}, and the source cannot"), None),
                _ => (Obligation::Value, format!("the target returns {new} where the source returns {old}"), None),
            }
        }
        FailureKind::Memory(event, mismatch) => {
            let event = event.map(|[_, index]| &target.events[index]);
            let when = event.map_or_else(|| "at the end".to_owned(), |event| format!("at {}", event.title));
            (
                Obligation::Memory,
                format!("{when}, {}", memory(replay, mismatch)),
                event.and_then(|event| at(event.step)),
            )
        }
        FailureKind::Constant(name) => {
            (Obligation::Memory, format!("the constant @{name} has other contents in the target"), None)
        }
        FailureKind::NewStore(access) => {
            let reason = "the target writes memory that the source does not, which may race with another thread".into();
            (Obligation::Memory, reason, at(target.accesses[*access].step))
        }
        FailureKind::Claim(step, reason) => (Obligation::Claim, (*reason).to_owned(), step.and_then(at)),
        FailureKind::UncheckedObligation(_) => return None,
    };
    Some(Complaint { obligation, reason, place })
}

fn names(side: Side) -> [&'static str; 2] {
    if side == Side::Source { ["source", "target"] } else { ["target", "source"] }
}

fn memory(replay: &Replay<'_>, mismatch: &Mismatch) -> String {
    let (object, position) = (replay.value(mismatch.object), replay.value(mismatch.position));
    let name =
        object.to_u64().and_then(|id| replay.object(Side::Source, id)).map_or_else(|| "memory".into(), |it| it.0);
    if mismatch.bytes[0].is_empty() {
        return format!("{name} is freed or smaller in the target");
    }
    let place = if object.is_negative() {
        offset_from(&name, &position)
    } else {
        replay.pointer(Side::Source, &object, &position)
    };
    match mismatch.bytes.each_ref().map(|bytes| replay.show_bytes(bytes)) {
        [old, new] if old == new => {
            format!("{place} holds more undef bits, or a pointer with other provenance, in the target")
        }
        [old, new] => format!("{place} holds {new} in the target and {old} in the source"),
    }
}
