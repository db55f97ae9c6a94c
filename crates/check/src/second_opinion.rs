//! Where a check asks the interpreter: about each counterexample, and about a pair that has found no proof.

use llrefine_kernel::Claim;

use crate::budget::Budget;
use crate::concrete::{Guide, Hunt, Replayed, replay};
use crate::{Counterexample, Shortcut};
use llrefine_ir::{Function, Op, Subject};
use llrefine_semantics::Reading;

/// How long a hunt goes on.
#[derive(Clone, Copy)]
pub(crate) enum Persistence {
    /// It comes before slower ways to a proof.
    Brief,
    /// Nothing else is left to try.
    Thorough,
}

/// The counterexample once it has been replayed, or else the reason why there is no verdict.
pub(crate) fn review<'a>(
    budget: &mut Budget<'_>,
    (subjects, reading, claim): ([Subject<'a>; 2], &'a Reading<'a>, Claim),
    (reason, mut counterexample, guide): (String, Counterexample, Guide),
) -> Result<(String, Counterexample), String> {
    let replayed = match claim {
        Claim::Refinement => replay(&guide, subjects, reading),
        _ => Replayed::NotFollowed("no single run shows that a claim is false".into()),
    };
    match replayed {
        Replayed::Confirmed => budget.count("counterexamples replayed"),
        Replayed::NotFollowed(why) => {
            budget.count("counterexamples not replayed");
            counterexample.story.push(format!("Not replayed: {why}."));
        }
        Replayed::Contradicted(seen) => {
            let inputs: Vec<_> = counterexample.inputs.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
            let inputs = inputs.join(", ");
            return Err(format!(
                "llrefine has a bug: on ({inputs}) its encoder finds that {reason}, and its interpreter that {seen}"
            ));
        }
    }
    Ok((reason, counterexample))
}

/// Whether a handler may see memory that is `dead_on_unwind`. LangRef leaves open if bytes that were not written are dead.
fn catches_dead_memory(subject: Subject<'_>) -> bool {
    subject.function.instructions().any(|it| {
        let Op::Call(call) = &it.op else { return false };
        let declared = call.callee_name().and_then(|name| subject.module.function(name)).map(|it| &it.attributes);
        let mut parameters = declared.into_iter().chain([&call.attributes]).flat_map(|it| &it.parameters);
        call.invoke.is_some() && parameters.any(|it| it.dead_on_unwind && !it.initializes.is_empty())
    })
}

/// A counterexample from concrete runs. The work follows the size of the pair.
pub(crate) fn hunt<'a>(
    budget: &mut Budget<'_>,
    subjects: [Subject<'a>; 2],
    reading: &'a Reading<'a>,
    persistence: Persistence,
) -> Option<(String, Counterexample)> {
    let is_misread = |it: &Function| {
        it.attributes.has_unknown_keywords()
            || it.catches_faults()
            || it.instructions().any(|it| it.promise_of_cast().is_some())
    };
    if !budget.options.uses(Shortcut::Hunting)
        || subjects.iter().any(|it| is_misread(it.function))
        || catches_dead_memory(subjects[0])
    {
        return None;
    }
    let size = subjects.iter().map(|it| it.function.instructions().count() as u64).max().unwrap_or(0);
    let (patience, steps, share, seed) = match persistence {
        Persistence::Brief => (1_000 * size, 2_000_000, 0.05, 0),
        Persistence::Thorough => (30_000 * size, u64::MAX, 0.95, 1),
    };
    budget.count("hunts");
    budget.within(share, |budget| {
        Hunt { patience, steps, deadline: budget.solver.deadline(), is_pedantic: false, seed }
            .run(subjects, reading)
            .failure
    })
}
