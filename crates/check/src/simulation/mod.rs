//! The search for a simulation: which of the kernel's rules to apply, and with what.

mod bounds;
mod build;
mod counters;
mod describe;
mod focus;
mod frames;
mod inlining;
mod invariants;
mod lanes;
mod loops;
mod plan;
mod prover;
mod ranges;
mod ranks;
mod relation;
mod repair;
mod samples;
mod shape;
mod target;
#[cfg(test)]
mod tests;
mod walk;
mod walker;

use llrefine_encode::Subject;
use llrefine_encode::slots::promotable_slots;
use llrefine_ir::{BlockId, Op, ValueId};
use llrefine_kernel::module;
use llrefine_kernel::simulation::{BOUNDS_TEST, Fact, Premises, Refusal, Rewrite, Simulation};

use crate::attempt::{Attempt, Conclusion, Task};
use crate::budget::Budget;
use inlining::Remainder;
pub(crate) use prover::Patience;
use prover::Prover;
use walker::{Failure, Path, Walker};

/// How often the whole function is walked.
const WALK_LIMIT: usize = 60;

/// The source's slots that the target seems to have turned into values.
fn promoted(source: Subject<'_>, target: Subject<'_>) -> Vec<ValueId> {
    let count = |it: Subject<'_>| it.function.instructions().filter(|it| matches!(it.op, Op::Alloca { .. })).count();
    if count(target) >= count(source) {
        return Vec::new();
    }
    let (mut slots, kept) = (promotable_slots(source), promotable_slots(target));
    let alloca = |it: Subject<'_>, slot| {
        it.function.blocks[0].instructions.iter().find(|it| it.result == Some(slot)).map(|it| it.op.clone())
    };
    for kept in kept {
        let alike = || (0..slots.len()).rev().filter(|&it| alloca(source, slots[it]) == alloca(target, kept));
        let namesake =
            alike().find(|&it| source.function.locals[slots[it].0].name == target.function.locals[kept.0].name);
        if let Some(position) = namesake.or_else(|| alike().next()) {
            slots.remove(position);
        }
    }
    slots
}

/// Why there is no simulation.
pub(crate) enum Obstacle {
    /// The pair has something that simulation does not cover.
    Declined,
    /// A query took longer than [`Patience::Short`] allows.
    HardQuery,
    /// The place in the two functions, and what could not be shown there.
    Region(String),
    /// The same at a call of the source's that the target may have inlined, given by its block and its position there.
    Call(String, (BlockId, usize)),
}

/// A proof, or what stood in the way of one.
pub(crate) fn prove(budget: &mut Budget<'_>, task: Task<'_>, patience: Patience) -> Result<Attempt, Obstacle> {
    let subjects = [task.source, task.target];
    let mut rewrites: Vec<_> =
        [Remainder::First, Remainder::Last, Remainder::Dead].map(|it| inlining::inlined(subjects, it)).into();
    let slots = |it: Subject<'_>| it.function.instructions().filter(|it| matches!(it.op, Op::Alloca { .. })).count();
    let has_lost_slots = slots(task.target) + promoted(task.source, task.target).len() < slots(task.source);
    rewrites.push(has_lost_slots.then(|| Rewrite::in_fields(subjects)).flatten());
    let calls = |it: Subject<'_>| {
        it.function
            .instructions()
            .filter(|own| matches!(&own.op, Op::Call(call) if call.callee_name() == Some(&it.function.name)))
            .count()
    };
    if calls(task.target) < calls(task.source)
        && let Some(looped) = Rewrite::as_loop(subjects)
        && let Ok(attempt) = budget.within(0.5, |budget| prove_rewritten(budget, task, Some(&looped), patience))
    {
        return Ok(attempt);
    }
    if let Some(whole) = Rewrite::without_outlining(subjects) {
        return prove_rewritten(budget, task, Some(&whole), patience);
    }
    if let Some(split) = lanes::split(subjects) {
        match budget.within(0.9, |budget| prove_rewritten(budget, task, Some(&split), Patience::Full)) {
            Err(Obstacle::Declined) => {}
            Err(Obstacle::Region(_)) if !lanes::is_needed(subjects) => {}
            outcome => return outcome,
        }
    }
    rewrites.dedup_by(|one, other| {
        one.as_ref().map(|it| it.subjects()[0].function) == other.as_ref().map(|it| it.subjects()[0].function)
    });
    // The candidate whose size is nearest to the target's is the likeliest.
    let size = |it: Subject<'_>| {
        it.function.instructions().filter(|it| !matches!(it.op, Op::Jump(_) | Op::Phi { .. })).count()
    };
    rewrites.sort_by_key(|it| size(it.as_ref().map_or(task.source, |it| it.subjects()[0])).abs_diff(size(task.target)));
    let mut first_obstacle = None;
    rewrites.reverse();
    while let Some(rewrite) = rewrites.pop() {
        let share = [1.0, 0.8, 0.4][rewrites.len().min(2)];
        match budget.within(share, |budget| prove_rewritten(budget, task, rewrite.as_ref(), patience)) {
            Err(Obstacle::Call(region, site)) => {
                let rewrite = rewrite.unwrap_or_else(|| Rewrite::new(subjects));
                match inlining::inline_more(subjects, rewrite, vec![site], Remainder::Dead) {
                    Some(rewrite) => rewrites.push(Some(rewrite)),
                    None => first_obstacle = first_obstacle.or(Some(Obstacle::Region(region))),
                }
            }
            Ok(attempt) => return Ok(attempt),
            Err(Obstacle::Declined) => {}
            Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
        }
    }
    Err(first_obstacle.unwrap_or(Obstacle::Declined))
}

/// The same, for the pair as it is or as the kernel has rewritten it.
pub(crate) fn prove_rewritten(
    budget: &mut Budget<'_>,
    task: Task<'_>,
    rewrite: Option<&Rewrite<'_>>,
    patience: Patience,
) -> Result<Attempt, Obstacle> {
    let terms = budget.new_terms();
    let subjects @ [source, target] = rewrite.map_or([task.source, task.target], Rewrite::subjects);
    let premises = Premises { t: &terms, reading: task.reading, subjects, undef_inputs: budget.options.undef_inputs };
    let opaque_bodies = module::shared_symbols(source, target).ok_or(Obstacle::Declined)?;
    let slots = promoted(source, target);
    let simulation =
        rewrite.map_or_else(|| Simulation::new(premises, &slots), |it| Simulation::after(premises, it, &slots));
    let simulation = simulation.map_err(|refusal| Obstacle::Region(format!("the start: {}", explain(&refusal))))?;
    budget.count("simulations");
    let mut walker = Walker::new(Prover::new(simulation, budget, patience));
    walker.prover.has_lanes = target.function.locals.len() > task.target.function.locals.len()
        && target.function.blocks.len() == task.target.function.blocks.len();
    walker.prover.has_bounds = target.function.locals.iter().any(|it| it.name == BOUNDS_TEST);
    let is_unrolled = walker.has_new_strides();
    walker.prover.has_strides = walker.prover.has_lanes || is_unrolled;
    walker.lessons.is_unrolled |= is_unrolled;
    walker.lessons.splits_early |= is_unrolled;
    walker.definitions.clone_from(&opaque_bodies);
    let mut walks = 0;
    let proof = loop {
        walks += 1;
        walker.prover.forget();
        walker.early_outcomes.clear();
        walker.relations.clear();
        let start = Path::new(walker.prover.simulation.first_goal());
        match walker.walk(start, None) {
            Ok(_) => match walker.prover.simulation.conclude() {
                Ok(proof) => break proof,
                Err(_) if !std::mem::replace(&mut walker.lessons.ranks, true) => {}
                Err(refusal) => return Err(Obstacle::Region(explain(&refusal))),
            },
            Err(Failure { redo: Some(_), .. }) if walks < WALK_LIMIT => walker.prover.budget.count("walks repeated"),
            Err(_) if walker.prover.hard_queries > 0 => return Err(Obstacle::HardQuery),
            Err(Failure { points: [source, target], refusal, .. }) => {
                let [old, new] = &walker.shapes;
                let (text, block, twin) =
                    (new.text(target).split(" [").next().unwrap_or_default(), new.label(target), old.label(source));
                let reason =
                    format!("`{text}` in %{block} of the target, with the source in %{twin}: {}", explain(&refusal));
                return Err(match walker.surplus_call(source) {
                    Some(site) => Obstacle::Call(reason, site),
                    None => Obstacle::Region(reason),
                });
            }
        }
    };
    let invariants = walker.relations.into_values().flatten().collect();
    Ok(Attempt { opaque_bodies, invariants, ..Attempt::new(Conclusion::Proved { proof, vacuous: false }) })
}

fn explain(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Inapplicable(what) => (*what).to_owned(),
        Refusal::Unproved(Fact::Refines(..)) => "a value that is not shown to refine the source's".into(),
        Refusal::Unproved(Fact::Apart(..)) => "accesses in another order that may overlap".into(),
        Refusal::Unproved(Fact::Absurd) => "a path that is not shown to be impossible".into(),
        Refusal::Unproved(_) => "undefined behavior that is not ruled out".into(),
    }
}
