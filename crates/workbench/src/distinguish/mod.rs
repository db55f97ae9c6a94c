//! Looks for a transform that one semantics allows and another forbids.
//!
//! Functions are grown from a grammar a step at a time, and each is checked against its simplifications, both ways
//! round. Every function of one size is tried before any of the next, so the first witness is a smallest one. Within a
//! size, small families go first, and then the functions that grew from one whose checks consulted an axis on which the
//! semantics differ.

mod grammar;
mod program;

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use anyhow::Result;
use indexmap::IndexSet;
use llrefine_check::{FunctionResult, Pair, Verdict};
use llrefine_semantics::Semantics;
use rayon::prelude::*;

use crate::Checker;
use grammar::{FAMILIES, families_of};
use program::Program;

/// Functions to try between two looks at what has been found, for each thread.
const BATCH: usize = 4;

/// A family with no more functions of one size than this is grown early, whatever its checks have consulted.
const SMALL: usize = 100;

/// When to stop.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The most instructions, attributes and chosen operands in one function.
    pub size: usize,
    /// No function is tried after this.
    pub deadline: Instant,
    /// One witness is enough, whichever semantics allows it.
    pub first: bool,
}

/// A transform that is correct under one semantics and incorrect under the other.
#[derive(Clone, Debug)]
pub struct Witness {
    /// A module that holds `@src` and `@tgt`.
    pub module: String,
    /// Why the other semantics forbids it.
    pub reason: String,
}

/// What a search found, and how far it went.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// For each semantics, the smallest transform that it alone allows.
    pub witnesses: [Option<Witness>; 2],
    /// Every function up to this size was tried.
    pub complete_size: usize,
    /// How many transforms were checked.
    pub transforms: usize,
    /// How many of them were neither proved nor refuted, by the reason.
    pub undecided: BTreeMap<String, usize>,
}

/// Each transform of a function, with its result under each semantics.
type Trial = Vec<(String, Vec<FunctionResult>)>;

fn try_program(checker: &dyn Checker, program: &Program, semantics: &[Semantics; 2]) -> Result<Trial> {
    let pair = Pair { source: "src".to_owned(), target: "tgt".to_owned() };
    let mut trial = Vec::new();
    for simpler in program.simplifications() {
        for module in [program.transform_into(&simpler), simpler.transform_into(program)] {
            let results = checker.check(std::slice::from_ref(&module), &pair, semantics)?;
            trial.extend(results.map(|results| (module, results)));
        }
    }
    Ok(trial)
}

impl Search {
    fn record(&mut self, module: String, results: &[FunctionResult]) {
        let is_decided = |result: &FunctionResult| matches!(result.verdict, Verdict::Correct | Verdict::Incorrect);
        self.transforms += 1;
        if let Some(open) = results.iter().find(|result| !is_decided(result)) {
            *self.undecided.entry(open.reason.clone()).or_default() += 1;
        }
        // A source that is always UB allows anything, and shows a reader nothing.
        let allows = results.iter().position(|result| result.verdict == Verdict::Correct && !result.vacuous);
        let forbids = results.iter().find(|result| result.verdict == Verdict::Incorrect);
        if let Some((allows, forbids)) = allows.zip(forbids) {
            self.witnesses[allows].get_or_insert(Witness { module, reason: forbids.reason.clone() });
        }
    }

    fn is_over(&self, bounds: Bounds) -> bool {
        let found = self.witnesses.iter().flatten().count();
        found == 2 || (found == 1 && bounds.first) || Instant::now() >= bounds.deadline
    }
}

/// Searches in both directions. `on_progress` is told how many functions have been tried, and how many are queued.
pub fn search(
    checker: &dyn Checker,
    semantics: &[Semantics; 2],
    bounds: Bounds,
    on_progress: impl Fn(usize, usize),
) -> Result<Search> {
    let [one, other] = semantics.each_ref().map(Semantics::settings);
    let consults = |result: &FunctionResult| result.semantics.keys().any(|axis| one.get(axis) != other.get(axis));
    let mut search = Search::default();
    let mut programs = IndexSet::new();
    for axis in one.keys().filter(|&axis| one.get(axis) != other.get(axis)) {
        // No built-in family spells an attribute that a user has added.
        let own = semantics[0].definitions().filter(|it| it.1 == axis).flat_map(|it| families_of(it.0));
        let own = Some(Vec::from_iter(own)).filter(|it| !it.is_empty());
        programs.extend(own.unwrap_or_else(|| FAMILIES.iter().collect()).into_iter().map(Program::root));
    }
    let mut parents: Vec<_> = (0..programs.len()).map(|index| (index, false)).collect();
    for size in 1..=bounds.size {
        let start = programs.len();
        let mut sizes = HashMap::<_, usize>::new();
        parents.iter().for_each(|&(index, _)| *sizes.entry(programs[index].family).or_default() += 1);
        parents.sort_by_key(|&(index, relevant)| {
            (!relevant && sizes[programs[index].family] > SMALL, sizes[programs[index].family])
        });
        for (index, _) in std::mem::take(&mut parents) {
            programs.extend(Vec::from_iter(programs[index].growths()));
        }
        let level: Vec<_> = (start..programs.len()).collect();
        for batch in level.chunks(BATCH * rayon::current_num_threads()) {
            if search.is_over(bounds) {
                return Ok(search);
            }
            on_progress(batch[0], programs.len());
            let trials =
                batch.par_iter().with_max_len(1).map(|&index| try_program(checker, &programs[index], semantics));
            for (&index, trial) in batch.iter().zip(trials.collect::<Result<Vec<_>>>()?) {
                parents.push((index, trial.iter().flat_map(|(_, results)| results).any(consults)));
                for (module, results) in trial {
                    // Stopping here keeps the answer the same for any number of threads.
                    if !(bounds.first && search.witnesses.iter().any(Option::is_some)) {
                        search.record(module, &results);
                    }
                }
            }
        }
        search.complete_size = size;
    }
    Ok(search)
}
