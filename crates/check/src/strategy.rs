//! Which encodings of a pair to try, and in what order.

use llrefine_encode::{Settings, Stop, Variation};
use llrefine_ir::LoopNest;
use llrefine_kernel::Claim;
use llrefine_semantics::Axis;

use crate::attempt::{Attempt, Conclusion, Depth, Task, attempt, varied};
use crate::budget::Budget;
use crate::second_opinion::{self, Persistence};
use crate::simulation::{Obstacle, Patience};
use crate::{Shortcut, loops, simulation};

/// Below this many instructions, a function without loops is small.
const SMALL: usize = 50;
/// From this many on, it is large.
const LARGE: usize = 200;
/// The share of a pair's time that is not kept back for a hunt.
const PROVING: f64 = 0.95;
/// The share of a small pair's time in which its inputs may be undef.
const WITH_UNDEF: f64 = 0.85;

pub(crate) fn settings(budget: &Budget<'_>) -> Settings {
    Settings {
        undef_inputs: budget.options.undef_inputs,
        poison_inputs: budget.options.poison_inputs,
        copy_choices: budget.options.uses(Shortcut::CopyChoices),
        cells: budget.options.uses(Shortcut::Cells),
        ..Settings::new(budget.solver.deadline())
    }
}

/// Seeks a proof, and where none comes, a counterexample in the interpreter.
pub(crate) fn decide(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    if task.subjects().iter().any(|it| it.function.has_scalable_values()) {
        return for_every_vscale(budget, task);
    }
    // Under a budget the clock is only a backstop, so time is left over anyway.
    let is_timed = budget.options.budget.is_none() && budget.options.uses(Shortcut::Hunting);
    let found =
        budget.within(if is_timed { PROVING } else { 1.0 }, |budget| prove_or_blame_undef(budget, task, settings));
    if found.is_decided() {
        return found;
    }
    // In a large pair, a fault that the brief hunt has missed seldom shows much later.
    let share = if is_timed && size(task) >= LARGE { 0.35 } else { 1.0 };
    budget.within(share, |budget| hunt(budget, task, Persistence::Thorough)).unwrap_or(found)
}

/// Only a simulation can leave `vscale` open.
fn for_every_vscale(budget: &mut Budget<'_>, task: Task<'_>) -> Attempt {
    let simulates = task.claim == Claim::Refinement && budget.options.uses(Shortcut::Simulation);
    let proved = simulates.then(|| simulation::prove(budget, task, Patience::Full).ok()).flatten();
    proved.unwrap_or_else(|| Attempt::new(Conclusion::Open("there is no proof for every `vscale`".into())))
}

/// If a small pair runs out of time, its author will want to know whether undef is to blame.
fn prove_or_blame_undef(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    if !settings.undef_inputs || !takes_undef(task) || !is_small(task) {
        return prove(budget, task, settings);
    }
    let found = budget.within(WITH_UNDEF, |budget| prove(budget, task, settings));
    match found.conclusion {
        Conclusion::Undecided(_) | Conclusion::Stopped(Stop::Timeout) => without_undef(budget, task, settings, found),
        _ => found,
    }
}

/// Plain inputs give no proof, but may give a counterexample.
fn without_undef(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings, exact: Attempt) -> Attempt {
    let plain = with_loops(budget, task, &Settings { undef_inputs: false, ..settings.clone() });
    match plain.conclusion {
        Conclusion::Refuted(..) => plain,
        Conclusion::Proved { .. } => Attempt { hinges_on_undef: true, ..exact },
        _ => exact,
    }
}

/// A counterexample among the inputs with two members, which are far easier to search than all sets.
fn with_two_members(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Option<Attempt> {
    if !settings.undef_inputs || !task.reading.of(Axis::UNDEF).inputs_may_be_partial() || !takes_undef(task) {
        return None;
    }
    let found = attempt(budget, task, &varied(settings, Variation::TwoValuedInputs), Depth::Always);
    matches!(found.conclusion, Conclusion::Refuted(..)).then_some(found)
}

fn takes_undef(task: Task<'_>) -> bool {
    task.source.function.attributes.parameters.iter().any(|it| !it.noundef)
}

fn size(task: Task<'_>) -> usize {
    task.source.function.instructions().count().max(task.target.function.instructions().count())
}

fn is_small(task: Task<'_>) -> bool {
    size(task) < SMALL && task.subjects().iter().all(|it| LoopNest::new(it.function).loops.is_empty())
}

fn hunt(budget: &mut Budget<'_>, task: Task<'_>, persistence: Persistence) -> Option<Attempt> {
    if task.claim != Claim::Refinement {
        return None;
    }
    second_opinion::hunt(budget, task.subjects(), task.reading, persistence).map(|found| Attempt::new(found.into()))
}

/// Follows the two functions step by step, or encodes each whole. A small pair goes the second way first, since that also
/// gives counterexamples and tells whether a proof is vacuous.
fn prove(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    if task.claim != Claim::Refinement || settings.inline || !budget.options.uses(Shortcut::Simulation) {
        return whole(budget, task, settings);
    }
    if budget.options.always_check_vacuity {
        let first = budget.within(0.9, |budget| whole(budget, task, settings));
        return if first.is_decided() {
            first
        } else {
            simulation::prove(budget, task, Patience::Full).unwrap_or(first)
        };
    } else if is_small(task) {
        let quick = budget.within(0.05, |budget| whole(budget, task, settings));
        if quick.is_decided() {
            return quick;
        }
        let simulated = budget.within(0.3, |budget| simulation::prove(budget, task, Patience::Full));
        let found = simulated.ok().or_else(|| hunt(budget, task, Persistence::Brief));
        let is_slow = matches!(quick.conclusion, Conclusion::Undecided(_));
        let found =
            found.or_else(|| is_slow.then(|| budget.within(0.1, |budget| with_two_members(budget, task, settings)))?);
        return found.unwrap_or_else(|| whole(budget, task, settings));
    }
    // A large pair seldom gives way when it is encoded whole, unless it does so early.
    let (simulating, encoding) = if size(task) < LARGE { (0.6, 1.0) } else { (0.8, 0.25) };
    let obstacle = match budget.within(simulating, |budget| simulate(budget, task, settings)) {
        Ok(decided) => return decided,
        Err(obstacle) => obstacle,
    };
    let mut found = budget.within(encoding, |budget| whole(budget, task, settings));
    if let Obstacle::Region(region) = obstacle {
        found.failed_region = Some(region);
    }
    found
}

/// Seeks a simulation. Around a real fault its queries all fail slowly, so the first hard one waits for concrete tests.
fn simulate(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Result<Attempt, Obstacle> {
    match simulation::prove(budget, task, Patience::Short) {
        Ok(proved) => return Ok(proved),
        Err(obstacle) => match (hunt(budget, task, Persistence::Brief), obstacle) {
            (Some(refuted), _) => return Ok(refuted),
            (None, Obstacle::HardQuery) => {}
            (None, obstacle) => return Err(obstacle),
        },
    }
    let plain = Settings { undef_inputs: false, ..settings.clone() };
    let tested = budget.within(0.15, |budget| attempt(budget, task, &plain, Depth::Testing));
    if matches!(tested.conclusion, Conclusion::Refuted(..)) {
        Ok(tested)
    } else {
        simulation::prove(budget, task, Patience::Full)
    }
}

/// Takes calls to definitions as opaque first, and runs their bodies if that settles nothing.
fn whole(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let first = with_undef(budget, task, settings);
    if first.is_answer() || settings.inline || first.opaque_bodies.is_empty() || budget.solver.exhausted().is_some() {
        return first;
    }
    let second = with_undef(budget, task, &Settings { inline: true, ..settings.clone() });
    if matches!(second.conclusion, Conclusion::Stopped(Stop::Unsupported { .. })) { first } else { second }
}

/// Where undef makes the encoding too large, plain inputs may still give a counterexample.
fn with_undef(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let exact = with_loops(budget, task, settings);
    if matches!(exact.conclusion, Conclusion::Stopped(Stop::TooManyUses)) {
        without_undef(budget, task, settings, exact)
    } else {
        exact
    }
}

fn with_loops(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let first = attempt(budget, task, settings, Depth::UnlessBounded);
    if matches!(first.conclusion, Conclusion::Tested) { loops::decide(budget, task, settings) } else { first }
}
