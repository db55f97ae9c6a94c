//! From a transform to its verdicts: makes the target, pairs the functions, and checks each unless its result is known.

mod cache;
mod complaint;
mod each_pass;
mod opt;
mod oracle;
mod pipeline;
mod progress;
mod reduction;
mod reproducer;
mod scratch;
mod symbols;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Result, anyhow};
use llrefine_check::{FunctionResult, Pair, Verdict};
use llrefine_llvm::{NewerSyntax, newer_syntax};
use llrefine_report::{Gap, Listing, Location, PassStep};
use llrefine_semantics::Semantics;
use rayon::prelude::*;

pub use cache::{Cache, build_digest};
pub use complaint::{complaint, portable};
pub use each_pass::ComparedStep;
pub use opt::{Opt, OptFailure};
pub use pipeline::Pipeline;
pub use progress::Progress;
pub use reduction::llvm_reduce;
pub use scratch::Scratch;
pub use symbols::Digests;

use self::cache::{Stored, StoredResults};
use crate::input::Input;
use crate::selection::Selection;
use crate::worker::{Death, PairInfo, Pairing, Pool, Subject};

/// A module, and where its optimised form comes from.
pub struct Transform {
    pub source: Arc<Input>,
    pub target: Target,
}

pub enum Target {
    /// The same module holds `@src` and `@tgt`.
    Within,
    Module(Arc<Input>),
    Passes(Pipeline),
}

impl Transform {
    pub fn pipeline(&self) -> Option<&Pipeline> {
        match &self.target {
            Target::Passes(pipeline) => Some(pipeline),
            Target::Within | Target::Module(_) => None,
        }
    }

    /// The source, and the target if it is a file.
    pub fn inputs(&self) -> impl Iterator<Item = &Arc<Input>> {
        [&self.source].into_iter().chain(if let Target::Module(target) = &self.target { Some(target) } else { None })
    }

    pub fn passes(&self) -> Option<String> {
        self.pipeline().map(|pipeline| pipeline.name.clone())
    }
}

/// One function's result under one semantics.
#[derive(Clone)]
pub struct Outcome {
    pub pair: Pair,
    pub listing: Listing,
    pub result: FunctionResult,
    /// The source is `optnone`.
    pub optnone: bool,
    /// The step of the pipeline that the result is about.
    pub pass: Option<String>,
    /// The known fault of LLVM's that is all that fails.
    pub gap: Option<Gap>,
    /// Its place in the source code.
    pub location: Option<Location>,
    /// If passes were followed, those that it went through.
    pub steps: Vec<PassStep>,
    /// The result was not worked out again.
    pub reused: bool,
}

/// For each semantics, the outcome for each function.
pub type Outcomes = Vec<Vec<Outcome>>;

/// The source is not a valid module, so no pipeline can run on it.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct BadSource(anyhow::Error);

pub struct Engine {
    pub pool: Pool,
    pub opt: Opt,
    pub cache: Option<Cache>,
    pub functions: Selection,
    pub each_pass: bool,
    /// Which part of each translation unit's functions to check, counted from 1, and of how many.
    pub shard: (usize, usize),
    /// Whether each step of a pipeline comes with what it changed.
    pub wants_diffs: bool,
    /// Where to save the modules behind each `incorrect`.
    pub reproducers: Option<PathBuf>,
}

/// Whether a result that consulted these axes also holds under a semantics.
fn holds_under(result: &FunctionResult, semantics: &Semantics) -> bool {
    let settings = semantics.settings();
    result.semantics.iter().all(|(axis, variant)| settings.get(axis) == Some(variant))
}

impl Engine {
    /// Checks a transform on the current rayon pool. `progress` counts its functions, or its steps.
    /// The subject holds the modules before and after the whole transform.
    pub fn run(
        &self,
        transform: &Transform,
        semantics: &[Semantics],
        progress: &Progress,
    ) -> Result<(Subject, Outcomes)> {
        self.run_and_tell(transform, semantics, progress, &|_| {})
    }

    /// Whether a transform is checked pass by pass.
    pub fn follows_passes(&self, transform: &Transform) -> bool {
        transform.pipeline().is_some_and(|pipeline| self.each_pass || pipeline.is_of_unit)
    }

    /// The steps of a transform that is checked pass by pass, each under every semantics.
    pub fn compare_steps(
        &self,
        file: &Arc<Input>,
        pipeline: &Pipeline,
        semantics: &[Semantics],
    ) -> Result<Vec<ComparedStep>> {
        each_pass::compare(self, &self.source_of(file, pipeline)?, pipeline, semantics)
    }

    /// If passes are followed, `settled` takes each outcome as soon as it is final, in the order of the functions.
    pub fn run_and_tell(
        &self,
        transform: &Transform,
        semantics: &[Semantics],
        progress: &Progress,
        settled: &(dyn Fn(&Outcome) + Sync),
    ) -> Result<(Subject, Outcomes)> {
        if let (true, Target::Passes(pipeline)) = (self.follows_passes(transform), &transform.target) {
            let source = self.source_of(&transform.source, pipeline)?;
            return each_pass::run(self, &source, pipeline, semantics, progress, settled);
        }
        let subject = self.subject(transform)?;
        let outcomes = self.check(&subject, semantics, progress)?;
        for (outcomes, semantics) in outcomes.iter().zip(semantics) {
            outcomes.iter().try_for_each(|outcome| self.save(&transform.source, &subject, outcome, semantics))?;
        }
        Ok((subject, outcomes))
    }

    /// The modules to compare, which may mean running `opt`.
    pub fn subject(&self, transform: &Transform) -> Result<Subject> {
        let source = transform.source.clone();
        let (source, target) = match &transform.target {
            Target::Within => (source, None),
            Target::Module(target) => (source, Some(target.clone())),
            Target::Passes(pipeline) => {
                let source = self.source_of(&source, pipeline)?;
                let target = self.opt.run(&source, pipeline).map_err(|error| self.blame_input(&source, error))?;
                (self.opt.as_read(source, pipeline, &target)?, Some(Arc::new(target)))
            }
        };
        Ok(Subject::new(source, target, Pairing::Usual))
    }

    /// What a pipeline reads: the file, or what an earlier `opt` makes of it.
    pub fn source_of(&self, file: &Arc<Input>, pipeline: &Pipeline) -> Result<Arc<Input>> {
        let Some(earlier) = &pipeline.earlier else { return Ok(file.clone()) };
        let made = self.opt.run(&*self.source_of(file, earlier)?, earlier)?;
        Ok(Arc::new(Input { name: file.name.clone(), ..made }))
    }

    /// When `opt` fails, LLVM's complaint about the input says more than `opt`'s, which cannot name the file.
    fn blame_input(&self, source: &Arc<Input>, error: anyhow::Error) -> anyhow::Error {
        let read = self.pool.list(&Subject::new(source.clone(), None, Pairing::Named(Vec::new())));
        let is_too_new = |it: &NewerSyntax| self.opt.release().is_some_and(|release| release < it.release);
        match (read, newer_syntax(&source.comments()).filter(is_too_new)) {
            (Err(error), _) => BadSource(error).into(),
            (Ok(_), Some(NewerSyntax { word, line, .. })) => {
                let cause =
                    anyhow!("{}:{line}: `{word}` is newer than this opt; give a later one as --opt", source.name);
                BadSource(cause).into()
            }
            (Ok(_), None) => error,
        }
    }

    fn save(&self, file: &Input, subject: &Subject, outcome: &Outcome, semantics: &Semantics) -> Result<()> {
        match &self.reproducers {
            Some(folder) if outcome.result.verdict == Verdict::Incorrect => {
                reproducer::save(folder, &file.name, subject, outcome, semantics)
            }
            _ => Ok(()),
        }
    }

    /// A subject's pairs, and the results that the cache has for them.
    fn open(&self, subject: &Subject) -> Result<(Vec<PairInfo>, StoredResults)> {
        let Stored { pairs, results } = self.cache.as_ref().map(|cache| cache.read(subject)).unwrap_or_default();
        if let Some(pairs) = pairs {
            return Ok((pairs, results));
        }
        let pairs = self.pool.list(subject)?;
        self.cache.iter().for_each(|cache| cache.add_pairs(subject, &pairs));
        Ok((pairs, results))
    }

    pub fn pairs(&self, subject: &Subject) -> Result<Vec<PairInfo>> {
        Ok(self.open(subject)?.0)
    }

    /// The pairs that both sides define with one signature, the other way round.
    pub fn reversed(&self, subject: &Subject) -> Result<Subject> {
        let pairs = self.pairs(subject)?;
        let is_whole = |it: &&PairInfo| {
            !it.signatures_differ && [&it.listing.source, &it.listing.target].iter().all(|it| it.starts_with("define"))
        };
        Ok(subject.reversed(pairs.iter().filter(is_whole).map(|it| &it.pair)))
    }

    /// Checks the pairs of a subject that were asked for, and those that their proofs rely on. Pairs run in parallel, and
    /// one pair's semantics in turn.
    pub fn check(&self, subject: &Subject, semantics: &[Semantics], progress: &Progress) -> Result<Outcomes> {
        self.check_some(subject, &self.functions, semantics, progress)
    }

    /// The same for another selection than the user's.
    pub fn check_some(
        &self,
        subject: &Subject,
        functions: &Selection,
        semantics: &[Semantics],
        progress: &Progress,
    ) -> Result<Outcomes> {
        let (pairs, stored) = self.open(subject)?;
        let stored = Mutex::new(stored);
        let check_pair = |index: usize| {
            let mut known = stored.lock().expect("no thread panics with this lock").remove(&index).unwrap_or_default();
            let outcomes = semantics.iter().map(|it| self.outcome(subject, index, &pairs[index], it, &mut known));
            let outcomes = outcomes.collect::<Result<Vec<_>>>();
            progress.advance();
            Ok((index, outcomes?))
        };
        // Both names are tried, so that each counts as found.
        let is_selected = |pair: &Pair| functions.select(&pair.source) | functions.select(&pair.target);
        let (mut pending, others): (Vec<_>, Vec<_>) =
            (0..pairs.len()).partition(|&index| is_selected(&pairs[index].pair));
        let mut unchecked: HashMap<_, _> = others.into_iter().map(|index| (pairs[index].pair.name(), index)).collect();
        let mut rows = BTreeMap::new();
        while !pending.is_empty() {
            progress.expect(pending.len());
            let checked: Vec<_> = pending.into_par_iter().with_max_len(1).map(check_pair).collect::<Result<_>>()?;
            let callees = checked.iter().flat_map(|(_, row)| row).flat_map(|outcome| &outcome.result.relies_on);
            pending = callees.filter_map(|name| unchecked.remove(name.as_str())).collect();
            rows.extend(checked);
        }
        let mut columns = vec![Vec::new(); semantics.len()];
        for row in rows.into_values() {
            columns.iter_mut().zip(row).for_each(|(column, outcome)| column.push(outcome));
        }
        for column in &mut columns {
            llrefine_check::weaken_dependents(column.iter_mut().map(|outcome: &mut Outcome| &mut outcome.result));
        }
        Ok(columns)
    }

    fn outcome(
        &self,
        subject: &Subject,
        index: usize,
        info: &PairInfo,
        semantics: &Semantics,
        known: &mut Vec<FunctionResult>,
    ) -> Result<Outcome> {
        let outcome = |result, reused| Outcome {
            pair: info.pair.clone(),
            listing: info.listing.clone(),
            result,
            optnone: info.optnone,
            pass: None,
            gap: None,
            location: None,
            steps: Vec::new(),
            reused,
        };
        if let Some(result) = known.iter().rev().find(|result| holds_under(result, semantics)) {
            return Ok(outcome(result.clone(), true));
        }
        let start = Instant::now();
        let reply = self.pool.check(subject, &info.pair, semantics)?;
        // A crash may come from outside, such as an interrupt, so it says nothing about the pair.
        let repeatable = !matches!(reply, Err(Death::Crash(_)));
        let result = reply.unwrap_or_else(|death| {
            let mut result = FunctionResult::new(info.pair.name(), Verdict::Unknown, death.to_string());
            result.exhausted = death.exhausted();
            result.seconds = start.elapsed().as_secs_f64();
            result.semantics = semantics.settings();
            result
        });
        if repeatable {
            self.cache.iter().for_each(|cache| cache.add_result(subject, index, &result));
            known.push(result.clone());
        }
        Ok(outcome(result, false))
    }
}
