//! One step under several semantics.

use llrefine_check::{FunctionResult, Verdict};
use llrefine_report::Listing;
use llrefine_semantics::Semantics;

use super::step::Checker;
use crate::engine::holds_under;
use crate::history::{Item, Name, slice};
use crate::worker::Effort;

pub struct ComparedStep {
    /// Its place in the pipeline.
    pub number: usize,
    pub pass: String,
    /// For each semantics, with whether the first one's result would not do for it.
    pub results: Vec<FunctionResult>,
    pub is_checked_again: Vec<bool>,
    /// If one semantics allows it and another forbids it, its two functions and the two modules that they need.
    pub evidence: Option<(Listing, [String; 2])>,
}

fn is_open(result: &FunctionResult) -> bool {
    matches!(result.verdict, Verdict::Bounded | Verdict::Unknown)
}

/// `first` is the result of a quick try under the first semantics. Only a step that consulted an axis is checked again.
pub fn compare(
    checker: Checker<'_>,
    name: &Name,
    step: usize,
    first: FunctionResult,
    all: &[Semantics],
) -> ComparedStep {
    let check = |semantics, effort| Some(Checker { semantics, ..checker }.check(name, step, effort)?.result);
    let is_checked_again: Vec<_> = all.iter().map(|semantics| !holds_under(&first, semantics)).collect();
    let mut results = vec![first];
    for semantics in &all[1..] {
        let known = results.iter().find(|it| holds_under(it, semantics)).cloned();
        results.push(known.or_else(|| check(semantics, Effort::Quick)).unwrap_or_else(|| results[0].clone()));
    }
    // More time is worth it only where the semantics may well be why one has decided and another has not.
    if !results.iter().all(is_open) {
        for (result, semantics) in results.iter_mut().zip(all).filter(|it| is_open(it.0)) {
            check(semantics, checker.second_effort(name, step)).into_iter().for_each(|second| *result = second);
        }
    }
    let has = |verdict| results.iter().any(|it| it.verdict == verdict);
    let evidence = (has(Verdict::Correct) && has(Verdict::Incorrect)).then(|| {
        let [source, target] =
            checker.history.around(name, step).map(|item| item.map(Item::listing).unwrap_or_default());
        let modules = slice(checker.history, name, step);
        (Listing { source, target }, [modules.source, modules.target])
    });
    ComparedStep { number: step, pass: checker.history.step(step).pass.clone(), results, is_checked_again, evidence }
}
