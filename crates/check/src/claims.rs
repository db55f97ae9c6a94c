//! From a body that refines the source's to a replacement, by way of the claims that the target's attributes add.

use llrefine_encode::Settings;
use llrefine_kernel::memo::Memoised;
use llrefine_kernel::{Claim, Proof, Rejection, module};

use crate::attempt::{Attempt, Conclusion, Task};
use crate::budget::Budget;
use crate::{Obligation, strategy};

/// A proof that a recursive target is repeatable, however deep it goes.
fn memoised(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Option<Proof> {
    Memoised::ways(task.target, &task.source.function.name).iter().find_map(|way| {
        let prove = |(claim, [source, target]): (Claim, [_; 2])| {
            let settings = Settings { inline: true, repeat_target: claim == Claim::Repeatable, ..settings.clone() };
            let task = Task { source, target, claim, reading: task.reading };
            budget.within(0.25, |budget| strategy::decide(budget, task, &settings)).proof().cloned()
        };
        way.conclude(&way.premises().into_iter().map(prove).collect::<Option<Vec<_>>>()?).ok()
    })
}

/// What remains of a proof or a bounded result for the body once the claims have been checked.
pub(crate) fn complete(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings, mut body: Attempt) -> Attempt {
    let subjects = [task.source, task.target];
    let rejected = |rejection: Rejection| Attempt::new(rejection.into());
    let claims = match module::added_claims(subjects, task.reading) {
        Ok(claims) => claims,
        Err(rejection) => return rejected(rejection),
    };
    let mut proofs = Vec::from_iter(body.proof().cloned());
    for (claim, [source, target]) in claims {
        if let Some(proof) = (claim == Claim::Repeatable).then(|| memoised(budget, task, settings)).flatten() {
            proofs.push(proof);
            continue;
        }
        let settings = Settings { inline: true, repeat_target: claim == Claim::Repeatable, ..settings.clone() };
        let mut attempt = strategy::decide(budget, Task { source, target, claim, ..task }, &settings);
        match &mut attempt.conclusion {
            Conclusion::Proved { proof, .. } => proofs.push(proof.clone()),
            Conclusion::Refuted(reason, counterexample) if claim == Claim::Repeatable => {
                *reason = format!("the target claims \"mergeable\", but a second call makes a difference: {reason}");
                counterexample.obligation = Obligation::Claim;
                return attempt;
            }
            _ => return attempt,
        }
    }
    match (module::replacement(subjects, task.reading, &proofs), &mut body.conclusion) {
        (Ok(whole), Conclusion::Proved { proof, .. }) => *proof = whole,
        (Ok(_), _) | (Err(Rejection::Incomplete), Conclusion::Bounded(_)) => {}
        (Err(rejection), _) => return rejected(rejection),
    }
    body
}
