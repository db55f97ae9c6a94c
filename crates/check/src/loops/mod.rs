//! Pairs with loops or recursion: full unrolling, and else a search for a counterexample within a bound.

mod deep;

use llrefine_encode::{Settings, Stop};
use llrefine_smt::Undecided;

use crate::Shortcut;
use crate::attempt::{Attempt, Conclusion, Depth, Task, attempt};
use crate::budget::Budget;

/// The bound, unless the user gives one.
const USUAL_BOUND: u32 = 4;
/// A loop that is known to end within this many iterations is unrolled, though it may end sooner.
const SHORT_LOOP: u32 = 33;
/// From this many instructions on, a pair gets the full share of the time for each step.
const LARGE_PAIR: f64 = 400.0;

pub(crate) fn decide(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let unrolled = |unroll, certain_iterations, step_limit| Settings {
        unroll,
        certain_iterations,
        step_limit,
        ..settings.clone()
    };
    let tested = |budget: &mut Budget<'_>, share, settings: Settings| {
        Some(budget.within(share, |budget| attempt(budget, task, &settings, Depth::UnlessBounded)))
            .filter(Attempt::is_decided)
    };
    if let Some(found) = tested(budget, 0.05, unrolled(2, 40, 600)) {
        return found;
    }
    // A small function whose proof does not come quickly seldom has one.
    let size = task.source.function.instructions().count() + task.target.function.instructions().count();
    let pace = (size as f64 / LARGE_PAIR).clamp(0.4, 1.0);
    let found = tested(budget, 0.08, unrolled(USUAL_BOUND, 1100, 12_000))
        .or_else(|| tested(budget, 0.04, unrolled(SHORT_LOOP, 0, 4000)));
    if let Some(found) = found {
        return found;
    }
    let bounded = bounded(budget, task, settings, pace);
    if bounded.is_decided() || !budget.options.uses(Shortcut::Testing) {
        return bounded;
    }
    budget.within(0.2, |budget| deep::counterexample(budget, task, settings)).unwrap_or(bounded)
}

/// The greatest bound, up to the one wanted, that there is time for.
fn bounded(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings, pace: f64) -> Attempt {
    let (wanted, is_requested) = (budget.options.unroll.unwrap_or(USUAL_BOUND), budget.options.unroll.is_some());
    let mut at = |share, unroll, certain_iterations| {
        let settings = Settings { unroll, certain_iterations, ..settings.clone() };
        budget.within(share, |budget| attempt(budget, task, &settings, Depth::Always))
    };
    let is_answer = Attempt::is_answer;
    // A greater bound is worth trying only if a smaller one was explored to the end.
    let is_explored = |it: &Attempt| {
        matches!(it.conclusion, Conclusion::Bounded(_) | Conclusion::Uniterated | Conclusion::Unfinished(_))
    };
    // In a large function, going round at all may be too much, and a counterexample may not need it.
    let is_large = pace == 1.0;
    if is_large {
        let once = at(0.9, 0, 0);
        if !is_explored(&once) {
            return once;
        }
    }
    let least = at(if is_large { 0.8 } else { 0.4 }, wanted.min(1), 0);
    let ran_out = matches!(
        least.conclusion,
        Conclusion::Undecided(Undecided::Timeout | Undecided::Budget)
            | Conclusion::Stopped(Stop::Timeout | Stop::Limit(_) | Stop::TooManyUses)
    );
    if ran_out && !is_large {
        return Some(at(0.9, 0, 0)).filter(Attempt::is_decided).unwrap_or(least);
    }
    if !is_explored(&least) {
        return least;
    }
    let full = at(if is_requested { 0.9 } else { 0.15 * pace }, wanted, 0);
    match () {
        () if is_answer(&full) => full,
        () if is_answer(&least) => least,
        // The loops may have a fixed trip count beyond the bound.
        () => Some(at(0.6, wanted, 1100)).filter(is_answer).unwrap_or(full),
    }
}
