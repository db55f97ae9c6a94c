//! Pairs with loops or recursion: full unrolling, induction, and else a search for a counterexample within a bound.

mod candidates;
mod deep;
mod houdini;
mod induction;
mod matching;
mod obligations;
mod outline;
mod shapes;
mod site;
mod widen;

use llrefine_encode::{Settings, Stop};

use crate::Shortcut;
use crate::attempt::{Attempt, Conclusion, Depth, Goal, NOTHING_FINISHES, Task, attempt};
use crate::effort::Effort;

/// The bound, unless the user gives one.
const USUAL_BOUND: u32 = 4;
/// A loop that is known to end within this many iterations is unrolled, though it may end sooner.
const SHORT_LOOP: u32 = 33;
/// From this many instructions on, a pair gets the full share of the time for each step.
const LARGE_PAIR: f64 = 400.0;

pub(crate) fn decide(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let unrolled = |unroll, certain_iterations, step_limit| Settings {
        unroll,
        certain_iterations,
        step_limit,
        ..settings.clone()
    };
    let tested = |effort: &mut Effort<'_>, share, settings: Settings| {
        Some(effort.within(share, |effort| attempt(effort, task, &settings, Depth::UnlessBounded)))
            .filter(Attempt::is_decided)
    };
    if let Some(found) = tested(effort, 0.05, unrolled(2, 40, 600)) {
        return found;
    }
    // A small function whose proof does not come quickly seldom has one.
    let size = task.source.function.instructions().count() + task.target.function.instructions().count();
    let pace = (size as f64 / LARGE_PAIR).clamp(0.4, 1.0);
    let inducts = task.goal == Goal::Refinement && effort.options.uses(Shortcut::Induction);
    let prove = |effort: &mut Effort<'_>, share| {
        inducts.then(|| effort.within(share, |effort| induction::prove(effort, task, settings))).flatten()
    };
    let found = prove(effort, 0.55 * pace)
        .or_else(|| tested(effort, 0.08, unrolled(USUAL_BOUND, 1100, 12_000)))
        .or_else(|| tested(effort, 0.04, unrolled(SHORT_LOOP, 0, 4000)));
    if let Some(found) = found {
        return found;
    }
    let bounded = bounded(effort, task, settings, pace);
    if bounded.is_decided() || !effort.options.uses(Shortcut::Testing) {
        return bounded;
    }
    effort.within(0.2, |effort| deep::counterexample(effort, task, settings)).unwrap_or(bounded)
}

/// The greatest bound, up to the one wanted, that there is time for.
fn bounded(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings, pace: f64) -> Attempt {
    let (wanted, is_requested) = (effort.options.unroll.unwrap_or(USUAL_BOUND), effort.options.unroll.is_some());
    let mut at = |share, unroll, certain_iterations| {
        let settings = Settings { unroll, certain_iterations, ..settings.clone() };
        effort.within(share, |effort| attempt(effort, task, &settings, Depth::Always))
    };
    let is_answer = Attempt::is_answer;
    let is_unfinished =
        |it: &Attempt| matches!(&it.conclusion, Conclusion::Open(reason) if reason.starts_with(NOTHING_FINISHES));
    // In a large function, going round once more may already be too much.
    let once = (pace == 1.0).then(|| at(0.9, 0, 0)).filter(|it| !is_unfinished(it));
    if let Some(once) = once.as_ref().filter(|it| it.is_decided() || !is_answer(it)) {
        return once.clone();
    }
    let least = at(if once.is_some() { 0.8 } else { 0.4 }, wanted.min(1), 0);
    if least.is_decided() {
        return least;
    }
    if !is_answer(&least) && !is_unfinished(&least) {
        // Any other doubt is about a failure that has been seen, and a smaller bound must not hide that.
        let ran_out = match &least.conclusion {
            Conclusion::Open(reason) => llrefine_smt::is_out_of_resources(reason),
            conclusion => matches!(conclusion, Conclusion::Stopped(Stop::Timeout | Stop::Limit(_))),
        };
        let smaller = ran_out.then(|| once.unwrap_or_else(|| at(0.9, 0, 0)));
        return smaller.filter(is_answer).unwrap_or(least);
    }
    let full = at(if is_requested { 0.9 } else { 0.15 * pace }, wanted, 0);
    match () {
        () if is_answer(&full) => full,
        () if is_answer(&least) => least,
        // The loops may have a fixed trip count beyond the bound.
        () => Some(at(0.6, wanted, 1100)).filter(is_answer).unwrap_or(full),
    }
}
