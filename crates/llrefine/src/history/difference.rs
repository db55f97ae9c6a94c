//! What a step changed in a function, and where in the source code that is.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use llrefine_check::{Counterexample, Trace};
use llrefine_llvm::is_instruction;
use llrefine_report::Location;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline, group_diff_ops};

use super::item::{Item, tidy};
use super::tokens::rewrite;

const CONTEXT_LINES: usize = 3;
/// After this, an alignment makes do with coarser changes.
const ALIGNMENT_TIME: Duration = Duration::from_secs(1);

/// A line without the numbers of values, blocks and metadata, which an edit elsewhere shifts.
fn shape(line: &str) -> String {
    let mut shape = String::new();
    let line = if line.trim_end_matches(':').parse::<u64>().is_ok() { ":" } else { line };
    rewrite(line, &mut shape, |it| (it.sigil != b'@' && it.name.starts_with(char::is_numeric)).then(String::new));
    shape
}

fn align(sides: [&str; 2], key: fn(&str) -> String) -> Vec<DiffOp> {
    let [old, new] = sides.map(|text| text.lines().map(key).collect::<Vec<_>>());
    capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + ALIGNMENT_TIME))
}

/// The lines that differ, marked with `-` and `+`, among a few that do not.
pub fn diff(sides: [Option<&Item>; 2]) -> String {
    let [old, new] = sides.map(|item| item.map(Item::listing).unwrap_or_default());
    let mut ops = align([&old, &new], shape);
    if ops.iter().all(|op| op.tag() == DiffTag::Equal) {
        ops = align([&old, &new], str::to_owned);
    }
    let [old, new] = [&old, &new].map(|text| text.lines().collect::<Vec<_>>());
    let marked = |mark: &str, lines: &[&str]| lines.iter().flat_map(|line| [mark, line, "\n"]).collect::<String>();
    let show = |op: &DiffOp| match op.tag() {
        DiffTag::Equal => marked(" ", &new[op.new_range()]),
        _ => marked("-", &old[op.old_range()]) + &marked("+", &new[op.new_range()]),
    };
    let hunks = group_diff_ops(ops, CONTEXT_LINES).into_iter().map(|hunk| hunk.iter().map(show).collect::<String>());
    hunks.collect::<Vec<_>>().join("...\n")
}

/// What a run's step and a line of an item have in common, if they are one instruction.
fn key(instruction: &str) -> &str {
    instruction.trim().split(", !").next().unwrap_or_default()
}

/// The places of a run's instructions, each with whether the step changed it and whether the fault begins there.
fn visited<'a>(item: &'a Item, changed: &[bool], run: &Trace) -> Vec<(bool, bool, &'a Location)> {
    let (mut places, mut locations, mut block) = (HashMap::new(), item.locations.iter().skip(1), "");
    let mut is_entry = true;
    for (number, (line, &is_changed)) in item.text.lines().zip(changed).enumerate().skip(1) {
        if !is_instruction(line) {
            block = line.strip_suffix(':').unwrap_or(block);
            is_entry &= number == 1 || !line.ends_with(':');
        } else if let Some(Some(location)) = locations.next() {
            let block = (!is_entry).then_some(block);
            places.entry((block, key(&tidy(line)).to_owned())).or_insert((is_changed, location));
        }
    }
    let mut block = None;
    let own = run.steps.iter().filter(|step| step.depth == 0).enumerate();
    own.filter_map(|(number, step)| {
        block = if number == 0 { None } else { step.label.as_deref().or(block) };
        let &(is_changed, location) = places.get(&(block, key(&step.text).to_owned()))?;
        Some((is_changed, step.note.is_some(), location))
    })
    .collect()
}

/// The place in the source code to blame for a step: that of a changed instruction which the counterexample runs, best of
/// all the one where the fault begins. Failing that, the function's.
pub fn locate(sides: [Option<&Item>; 2], counterexample: Option<&Counterexample>) -> Option<Location> {
    let function = sides.into_iter().flatten().find_map(|item| item.locations.first()?.as_ref());
    let ([Some(old), Some(new)], Some(found)) = (sides, counterexample) else { return function.cloned() };
    let mut changed = [old, new].map(|item| vec![false; item.text.lines().count()]);
    for op in align([&old.text, &new.text], shape).iter().filter(|op| op.tag() != DiffTag::Equal) {
        changed[0][op.old_range()].fill(true);
        changed[1][op.new_range()].fill(true);
    }
    let runs = [visited(new, &changed[1], &found.target), visited(old, &changed[0], &found.source)].concat();
    let best = runs.into_iter().rev().filter(|it| it.0 || it.1).max_by_key(|it| (it.0, it.1));
    best.map(|it| it.2).or(function).cloned()
}
