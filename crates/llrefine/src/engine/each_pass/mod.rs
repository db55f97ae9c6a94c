//! Checks every step of a pipeline, to prove the whole or to name the first pass that breaks a function.

mod chain;
mod comparison;
mod schedule;
mod step;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use llrefine_llvm::symbol_name;
use llrefine_semantics::Semantics;
use rayon::prelude::*;

pub use self::comparison::ComparedStep;
use self::schedule::Schedule;
use self::step::{Checked, Checker};
use super::{Engine, Outcome, Outcomes, Pipeline, Progress};
use crate::history::{DUMP_OPTIONS, Dumps, History, Item, Name, PASS_MANAGER, Records, Scope, reach, whole_module};
use crate::input::Input;
use crate::worker::{Effort, Pairing, Subject};

/// While `opt` runs, each thread gets so many steps between two looks at its log.
const STEPS_AT_ONCE: usize = 8;

/// A history in the making, and the steps that have been checked meanwhile.
struct Recording<'a> {
    engine: &'a Engine,
    source: &'a Input,
    semantics: &'a Semantics,
    shard: (usize, usize),
    history: History,
    /// The shard of each function that the source defines. Any other symbol belongs to the first.
    shards: HashMap<Name, usize>,
    /// The first step whose roots have not been looked at.
    next: usize,
    checked: HashMap<(Name, usize), Option<Checked>>,
}

impl<'a> Recording<'a> {
    fn new(engine: &'a Engine, source: &'a Input, pipeline: &Pipeline, semantics: &'a Semantics) -> Self {
        let shard = if pipeline.is_of_unit { engine.shard } else { (1, 1) };
        let (history, shards, checked) = Default::default();
        Self { engine, source, semantics, shard, history, shards, next: 1, checked }
    }

    fn is_ours(&self, name: &str) -> bool {
        self.shards.get(name).copied().unwrap_or(1) == self.shard.0
    }

    /// Neighbours go to one shard, since they tend to share the callees that each shard must check for itself.
    fn divide(&mut self) {
        if self.shards.is_empty() {
            let is_defined = |name: &&Name| self.history.at(name, 0).is_some_and(Item::is_definition);
            let names: Vec<_> = self.history.names().filter(is_defined).collect();
            let shard = |position: usize| position.saturating_mul(self.shard.1) / names.len() + 1;
            self.shards = names.iter().enumerate().map(|(position, &name)| (name.clone(), shard(position))).collect();
        }
    }

    /// Checks a few more steps, and says whether there were any.
    fn work_ahead(&mut self) -> bool {
        self.divide();
        let mut batch = Vec::new();
        while self.next < self.history.states() && batch.len() < STEPS_AT_ONCE * rayon::current_num_threads() {
            let is_wanted = |name: &&Name| self.is_ours(name) && self.engine.functions.select(&symbol_name(name));
            let roots = self.history.step(self.next).roots.iter();
            let defined = roots.filter(|name| self.history.definition(name).is_some());
            batch.extend(defined.filter(is_wanted).map(|name| (name.clone(), self.next)));
            self.next += 1;
        }
        let checker =
            Checker { engine: self.engine, file: &self.source.name, history: &self.history, semantics: self.semantics };
        let check = |(name, step): &(Name, usize)| ((name.clone(), *step), checker.check(name, *step, Effort::Quick));
        self.checked.par_extend(batch.par_iter().with_max_len(1).map(check));
        !batch.is_empty()
    }

    /// Adds a whole module, from any LLVM whose text this one reads.
    fn add_module(&mut self, (pass, scope, text): (String, Scope, String)) -> Result<()> {
        let input = Input { name: format!("{} after {pass}", self.source.name), bytes: text.into_bytes() };
        self.history.apply(whole_module(pass, scope, &self.engine.pool.print(&input)?));
        Ok(())
    }

    /// Runs `opt`, and returns its output. The history ends with that, so nothing rests on the log being complete.
    fn record(&mut self, pipeline: &Pipeline) -> Result<Input> {
        let (opt, source) = (&self.engine.opt, self.source);
        let (mut records, mut dumps, mut output) = (Records::default(), Dumps::default(), None);
        if opt.takes_recorder() {
            let hear = |line: Option<&str>| {
                let Some(line) = line else { return Ok(self.work_ahead()) };
                Ok(records.push(line).and_then(|change| self.history.apply(change)).is_some())
            };
            output = Some(opt.follow(source, &pipeline.arguments, true, hear)?);
        }
        // The recorder declines a module with unnamed functions.
        let output = match output {
            Some(output) if self.history.states() > 0 => output,
            _ => {
                let hear = |line: Option<&str>| {
                    let Some(line) = line else { return Ok(self.work_ahead()) };
                    dumps.push(line).map_or(Ok(()), |dump| self.add_module(dump)).map(|()| true)
                };
                let arguments = [&pipeline.arguments[..], &DUMP_OPTIONS.map(String::from)].concat();
                let output = opt.follow(source, &arguments, false, hear)?;
                dumps.finish().map_or(Ok(()), |dump| self.add_module(dump))?;
                output
            }
        };
        ensure!(self.history.states() > 0, "{}: opt printed no steps, so --each-pass cannot follow it", source.name);
        self.history.apply(whole_module(PASS_MANAGER.to_owned(), Scope::Module, &self.engine.pool.print(&output)?));
        self.divide();
        Ok(output)
    }

    /// The symbols to report: those that were asked for and all that they lead to, if they are this shard's.
    fn wanted(&self) -> Vec<&Name> {
        let (history, functions, mut reached) = (&self.history, &self.engine.functions, HashSet::new());
        let is_selected = |name: &&Name| {
            functions.is_all() || history.definition(name).is_some() && functions.select(&symbol_name(name))
        };
        reach(history, history.names().filter(is_selected).collect(), &mut reached);
        let mut wanted: Vec<_> = history.names().filter(|name| reached.contains(name) && self.is_ours(name)).collect();
        wanted.sort_by_key(|name| history.definition(name).is_none());
        wanted
    }
}

pub fn run(
    engine: &Engine,
    source: &Arc<Input>,
    pipeline: &Pipeline,
    semantics: &[Semantics],
    progress: &Progress,
    settled: &(dyn Fn(&Outcome) + Sync),
) -> Result<(Subject, Outcomes)> {
    let mut recording = Recording::new(engine, source, pipeline, &semantics[0]);
    let output = recording.record(pipeline).map_err(|error| engine.blame_input(source, error))?;
    let mut checked = std::mem::take(&mut recording.checked);
    let (history, wanted) = (&recording.history, recording.wanted());
    ensure!(
        pipeline.is_of_unit || history.names().any(|name| history.definition(name).is_some()),
        "{}: there is nothing to check: no function is defined",
        source.name
    );
    let conclude = |semantics| {
        let checker = Checker { engine, file: &source.name, history, semantics };
        let outcomes = Schedule::new(checker, std::mem::take(&mut checked)).run(&wanted, progress, settled);
        for (outcome, step) in &outcomes {
            if let (Some(step), Some(_)) = (step, &outcome.result.counterexample) {
                engine.save(source, &checker.whole(*step), outcome, semantics)?;
            }
        }
        Ok(outcomes.into_iter().map(|(outcome, _)| outcome).collect())
    };
    let outcomes = semantics.iter().map(conclude).collect::<Result<_>>()?;
    let first = Input { name: source.name.clone(), bytes: history.module(0).into_bytes() };
    Ok((Subject::new(Arc::new(first), Some(Arc::new(output)), Pairing::Named(Vec::new())), outcomes))
}

/// Each step of a pipeline, under every semantics.
pub fn compare(
    engine: &Engine,
    source: &Arc<Input>,
    pipeline: &Pipeline,
    semantics: &[Semantics],
) -> Result<Vec<ComparedStep>> {
    let mut recording = Recording::new(engine, source, pipeline, &semantics[0]);
    recording.record(pipeline).map_err(|error| engine.blame_input(source, error))?;
    while recording.work_ahead() {}
    let mut checked: Vec<_> =
        recording.checked.drain().filter_map(|((name, step), it)| Some((step, name, it?))).collect();
    checked.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
    let checker = Checker { engine, file: &source.name, history: &recording.history, semantics: &semantics[0] };
    let compare =
        |(step, name, first): (_, _, Checked)| comparison::compare(checker, &name, step, first.result, semantics);
    Ok(checked.into_par_iter().with_max_len(1).map(compare).collect())
}
