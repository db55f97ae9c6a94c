//! A symbol's outcome, from the results of its steps and the taints that it rests on.

use std::collections::BTreeSet;

use llrefine_check::{FunctionResult, Pair, Verdict};
use llrefine_llvm::words;
use llrefine_report::{Listing, PassStep, count};

use super::step::{Checked, Checker, pair_name};
use crate::engine::Outcome;
use crate::history::{Item, Name, diff, locate};

/// The results of a symbol's steps, in order.
pub type Chain = Vec<(usize, Checked)>;

/// Joins the proofs of a function's steps. Refinement is transitive, and the whole rests on whatever a step rests on.
fn proof(name: &str, chain: &Chain) -> FunctionResult {
    let reason = match chain.len() {
        0 => "no pass changes it".to_owned(),
        number => format!("proved in {}", count(number, "step")),
    };
    let mut result = FunctionResult::new(name, Verdict::Correct, reason);
    let steps = || chain.iter().map(|(_, checked)| &checked.result);
    result.unchanged = steps().all(|step| step.unchanged);
    result.always_poison = steps().next().is_some_and(|step| step.always_poison);
    for step in steps() {
        result.vacuous |= step.vacuous;
        result.assumptions.extend(step.assumptions.iter().cloned());
        result.relies_on.extend(step.relies_on.iter().cloned());
        step.stats.iter().for_each(|(name, count)| *result.stats.entry(name.clone()).or_default() += count);
    }
    for list in [&mut result.assumptions, &mut result.relies_on] {
        list.sort();
        list.dedup();
    }
    result
}

/// The outcome, and the step that it blames. `weakest` is the worst step that the symbol rests on, with its result.
pub fn conclude(
    Checker { engine, history, .. }: Checker<'_>,
    name: &Name,
    chain: &Chain,
    weakest: Option<(usize, &FunctionResult)>,
) -> (Outcome, Option<usize>) {
    let function = pair_name(name);
    // Of equal verdicts `max_by_key` takes the last, which in reverse is the earliest step.
    let failures = chain.iter().rev().filter(|(_, checked)| checked.result.verdict != Verdict::Correct);
    // A known gap must not hide anything else.
    let worst = failures.max_by_key(|(_, checked)| (checked.gap.is_none(), checked.result.verdict));
    let mut blamed = worst.map(|&(step, _)| step);
    let mut result = worst.map_or_else(|| proof(&function, chain), |(_, checked)| checked.result.clone());
    if let Some((step, other)) = weakest
        && result.rely_on(&other.function, other.verdict, other.bound)
    {
        result.reason += &format!(" after {}", history.step(step).pass);
        blamed = None;
    }
    result.seconds = chain.iter().map(|(_, checked)| checked.result.seconds).sum();
    let hints: BTreeSet<_> = chain.iter().flat_map(|(_, checked)| &checked.result.hints).collect();
    result.hints = hints.into_iter().cloned().collect();
    result.semantics.extend(chain.iter().flat_map(|(_, checked)| checked.result.semantics.clone()));

    let sides = blamed.map_or([history.at(name, 0), history.latest(name)], |step| history.around(name, step));
    let [source, target] = sides.map(|item| item.map(Item::listing).unwrap_or_default());
    let describe = |(number, Checked { result, .. }): &(usize, Checked)| PassStep {
        number: *number,
        pass: history.step(*number).pass.clone(),
        verdict: result.verdict,
        reason: result.reason.clone(),
        seconds: result.seconds,
        diff: engine.wants_diffs.then(|| diff(history.around(name, *number))),
    };
    let outcome = Outcome {
        pair: Pair { source: function.clone(), target: function },
        listing: Listing { source, target },
        optnone: history.definition(name).is_some_and(|item| words(item.head()).any(|word| word == "optnone")),
        pass: blamed.map(|step| history.step(step).pass.clone()),
        gap: blamed.and(worst).and_then(|(_, checked)| checked.gap),
        location: locate(sides, result.counterexample.as_ref()),
        steps: chain.iter().map(describe).collect(),
        reused: !chain.is_empty() && chain.iter().all(|(_, checked)| checked.reused),
        result,
    };
    (outcome, blamed)
}
