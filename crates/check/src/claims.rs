//! Attributes that are claims about a function's body on every input, whatever the source does.

use llrefine_encode::{Settings, Subject};
use llrefine_ir::{Linkage, Op, Type, ValueAttributes};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::attempt::{Attempt, Conclusion, Goal, Task};
use crate::effort::Effort;
use crate::failure::{Kind, Runs, Way};
use crate::references::{self, References};
use crate::{Obligation, strategy};

/// The ways in which calling the target is more than computing a value.
pub(crate) fn unsafe_ways(runs: Runs<'_, '_>) -> Vec<Way> {
    let (t, run) = (runs.world.t, runs.target);
    let claim = |condition, step, reason| Way { condition, kind: Kind::Claim(step, reason) };
    let mut ways: Vec<_> = (run.faults.iter())
        .map(|&(fault, step)| {
            claim(fault, Some(step), "the target claims `speculatable`, but can have undefined behavior")
        })
        .collect();
    for call in run.events.iter().chain(&run.queries).filter(|call| !call.speculatable) {
        ways.push(claim(call.reach, Some(call.step), "the target claims `speculatable`, but what it does here is not"));
    }
    for write in run.accesses.iter().filter(|access| access.writes) {
        ways.push(claim(
            t.and(write.reach, write.shared),
            Some(write.step),
            "the target claims `speculatable`, but writes memory",
        ));
    }
    let stops = t.or(run.diverges, run.unwinds.as_ref().map_or(Term::FALSE, |exit| exit.reach));
    ways.push(claim(stops, None, "the target claims `speculatable`, but may not return"));
    ways.extend(
        run.doubts.iter().map(|(condition, why)| Way { condition: *condition, kind: Kind::Doubt(why.clone()) }),
    );
    ways
}

/// The first claim that the target adds and that is not proved.
pub(crate) fn unproved(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Option<Attempt> {
    let [old, new] = [task.source, task.target].map(|subject| &subject.function.attributes.function);
    let is_unproved = |attempt: &Attempt| !matches!(attempt.conclusion, Conclusion::Proved { .. });
    let is_recursive = || References::new(task.target.module).may_recur(&task.target.function.name);
    let parameters =
        || task.source.function.attributes.parameters.iter().zip(&task.target.function.attributes.parameters);
    let writable = |it: &ValueAttributes| u64::from(it.writable) * it.dereferenceable.max(it.dereferenceable_or_null);
    let slot = |it: &ValueAttributes| it.byval.map(|(_, natural)| it.align.unwrap_or(natural));
    let unchecked = [
        (parameters().any(|(old, new)| writable(new) > writable(old) && new.sret.is_none()), "writable"),
        (parameters().any(|(old, new)| slot(old) != slot(new)), "align"),
        (new.allockind.is_some() && new.allockind != old.allockind, "allockind"),
        (new.allocsize.is_some() && new.allocsize != old.allocsize, "allocsize"),
        (new.nocreateundeforpoison && !old.nocreateundeforpoison, "nocreateundeforpoison"),
        (new.mustprogress && !old.mustprogress && !new.willreturn && is_recursive(), "mustprogress"),
    ];
    if let Some((_, keyword)) = unchecked.into_iter().find(|claim| claim.0) {
        return Some(Attempt::new(Conclusion::Open(format!("the target claims `{keyword}`, which is not checked"))));
    }
    let settings = Settings { inline: true, ..settings.clone() };
    if new.speculatable && !old.speculatable {
        let attempt = strategy::decide(effort, Task { goal: Goal::Speculatable, ..task }, &settings);
        if is_unproved(&attempt) {
            return Some(attempt);
        }
    }
    let is_new = new.strings.contains_key("mergeable") && !old.strings.contains_key("mergeable");
    if !is_new || task.reading.of(Axis::MERGEABLE).repeats(&effort.new_terms(), Term::TRUE) == Term::FALSE {
        return None;
    }
    // Two calls in a row must look like one, and nothing else may change what the second sees.
    let twice = Task { source: task.target, ..task };
    let mut attempt = strategy::decide(effort, twice, &Settings { repeat_target: true, ..settings });
    if let Conclusion::Refuted(reason, counterexample) = &mut attempt.conclusion {
        *reason = format!("the target claims \"mergeable\", but a second call makes a difference: {reason}");
        counterexample.obligation = Obligation::Claim;
    } else if !is_unproved(&attempt) && !keeps_to_itself(task.target, &task.source.function.name) {
        let reason = "the target claims \"mergeable\", and what other code does between two calls is not modelled";
        attempt.conclusion = Conclusion::Open(reason.into());
    }
    is_unproved(&attempt).then_some(attempt)
}

/// Whether a function depends on nothing but its arguments and variables that only it and its `twin` can reach.
fn keeps_to_itself(Subject { module, function }: Subject<'_>, twin: &str) -> bool {
    let references = References::new(module);
    let is_private = |name: &str| {
        let mut users = references.users(name);
        module.globals.get(name).is_some_and(|global| {
            global.constant
                || global.linkage == Linkage::Internal
                    && users.all(|user| user.is_some_and(|it| it == twin || it == &*function.name))
        })
    };
    let has_pointer = Type::holds_pointer;
    let stays_inside = function.instructions().all(|instruction| match &instruction.op {
        Op::Store { value, .. } | Op::Return(Some(value)) | Op::Cast { value, .. }
            if has_pointer(function.type_of(value)) =>
        {
            false
        }
        Op::Load { .. } | Op::Cast { .. } => {
            instruction.result.is_none_or(|id| !has_pointer(&function.locals[id.0].ty))
        }
        Op::Call(call) => call.callee_name().is_some_and(|name| name.starts_with("llvm.")),
        _ => true,
    });
    stays_inside
        && !function.parameters().iter().any(|parameter| has_pointer(&parameter.ty))
        && references::named_by(function).iter().all(|name| name.starts_with("llvm.") || is_private(name))
}
