//! Which of the source's calls the target seems to have inlined.

use std::collections::BTreeMap;

use llrefine_ir::{BlockId, Call, Function, LoopNest, Op, Operand, Region, Subject};
use llrefine_kernel::simulation::Rewrite;

/// Inlining stops when the source has this many times the instructions of the two functions, and a few more.
const MOST_GROWTH: usize = 6;
const SPARE_INSTRUCTIONS: usize = 500;

/// What to do about a callee that the target still calls, but less often.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Remainder {
    /// The missing calls were dead.
    Dead,
    /// Of the calls that look alike, the first ones remain.
    First,
    Last,
}

struct Site<'f> {
    block: BlockId,
    position: usize,
    call: &'f Call,
}

/// The direct calls, in an order that follows the flow of control.
fn sites(function: &Function) -> Vec<(&str, Site<'_>)> {
    let nest = LoopNest::new(function);
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(nest.body.iter().rev()));
    while let Some(region) = pending.pop() {
        match *region {
            Region::Loop(index) => pending.extend(nest.loops[index].body.iter().rev()),
            Region::Block(block) => {
                for (position, instruction) in function.blocks[block.0].instructions.iter().enumerate() {
                    if let Op::Call(call) = &instruction.op {
                        found.extend(call.callee_name().map(|name| (name, Site { block, position, call })));
                    }
                }
            }
        }
    }
    found
}

/// How many arguments of two calls are the same constant, or the same parameter, or neither.
fn likeness(one: &Call, other: &Call, parameters: usize) -> usize {
    let fixed = |it: &'_ Operand| !matches!(it, Operand::Value(id) if id.0 >= parameters);
    one.arguments
        .iter()
        .zip(&other.arguments)
        .filter(|(one, other)| one == other || !fixed(one) && !fixed(other))
        .count()
}

/// The source's calls to inline next, in the order of the text.
fn next_calls([source, target]: [Subject<'_>; 2], remainder: Remainder) -> Vec<(BlockId, usize)> {
    let mut calls = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (side, function) in [source.function, target.function].into_iter().enumerate() {
        let defined =
            sites(function).into_iter().filter(|it| source.module.function(it.0).is_some_and(Function::is_definition));
        defined.for_each(|(name, site)| calls.entry(name).or_default()[side].push(site));
    }
    let has_gone = calls.values().any(|[_, new]| new.is_empty());
    let mut chosen = Vec::new();
    for [mut old, mut new] in calls.into_values() {
        // What is left to inline may add calls to the others.
        if new.is_empty() || !has_gone && remainder != Remainder::Dead && old.len() > new.len() {
            if remainder == Remainder::First {
                old.reverse();
            } else {
                new.reverse();
            }
            for kept in new {
                let likeness = |&at: &usize| likeness(old[at].call, kept.call, source.function.parameter_count);
                (0..old.len()).max_by_key(likeness).map(|at| old.remove(at));
            }
            chosen.extend(old.into_iter().map(|site| (site.block, site.position)));
        }
    }
    chosen.sort_unstable();
    chosen
}

/// The pair with those calls inlined, unless there are none.
pub(super) fn inlined(subjects: [Subject<'_>; 2], remainder: Remainder) -> Option<Rewrite<'_>> {
    let calls = Some(next_calls(subjects, remainder)).filter(|it| !it.is_empty())?;
    inline_more(subjects, Rewrite::new(subjects), calls, remainder)
}

/// Inlines some calls, and then those of theirs that the target lacks.
pub(super) fn inline_more<'a>(
    subjects: [Subject<'_>; 2],
    mut rewrite: Rewrite<'a>,
    mut calls: Vec<(BlockId, usize)>,
    remainder: Remainder,
) -> Option<Rewrite<'a>> {
    let size = |subjects: &[Subject<'_>]| subjects.iter().map(|it| it.function.instructions().count()).sum::<usize>();
    let (limit, mut has_changed) = (MOST_GROWTH * size(&subjects) + SPARE_INSTRUCTIONS, false);
    while size(&rewrite.subjects()[..1]) < limit && rewrite.inline_all(&calls) {
        has_changed = true;
        calls = next_calls(rewrite.subjects(), remainder);
    }
    has_changed.then_some(rewrite)
}
