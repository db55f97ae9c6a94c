//! From a transform to its verdicts: makes the target, pairs the functions, and checks each unless its result is known.

mod blame;
mod cache;
mod opt;
mod oracle;
mod progress;
mod reduction;
mod reproducer;
mod scratch;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use llrefine_check::{FunctionResult, Pair, Verdict};
use llrefine_report::Listing;
use llrefine_semantics::Semantics;
use rayon::prelude::*;

pub use cache::{Cache, build_digest};
pub use opt::{Opt, Pipeline};
pub use progress::Progress;
pub use reduction::llvm_reduce;

use crate::input::Input;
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
    pub fn passes(&self) -> Option<String> {
        match &self.target {
            Target::Passes(pipeline) => Some(pipeline.name.clone()),
            Target::Within | Target::Module(_) => None,
        }
    }
}

/// One function's result under one semantics.
#[derive(Clone)]
pub struct Outcome {
    pub pair: Pair,
    pub listing: Listing,
    pub result: FunctionResult,
    /// The step of the pipeline that the result is about.
    pub pass: Option<String>,
    /// The result was not worked out again.
    pub reused: bool,
}

/// For each semantics, the outcome for each function.
pub type Outcomes = Vec<Vec<Outcome>>;

pub struct Engine {
    pub pool: Pool,
    pub opt: Opt,
    pub cache: Option<Cache>,
    /// The functions to check. None means all.
    pub functions: Vec<String>,
    pub each_pass: bool,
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
    pub fn run(&self, transform: &Transform, semantics: &[Semantics], progress: &Progress) -> Result<Outcomes> {
        if let (true, Target::Passes(pipeline)) = (self.each_pass, &transform.target) {
            return blame::each_pass(self, &transform.source, pipeline, semantics, progress);
        }
        self.run_on(&transform.source, &self.subject(transform)?, semantics, progress)
    }

    /// [`Self::run`], for the subject that has been made from a file.
    pub fn run_on(
        &self,
        file: &Input,
        subject: &Subject,
        semantics: &[Semantics],
        progress: &Progress,
    ) -> Result<Outcomes> {
        let outcomes = self.check(subject, semantics, progress)?;
        for (outcomes, semantics) in outcomes.iter().zip(semantics) {
            outcomes.iter().try_for_each(|outcome| self.save(file, subject, outcome, semantics))?;
        }
        Ok(outcomes)
    }

    /// The modules to compare, which may mean running `opt`.
    pub fn subject(&self, transform: &Transform) -> Result<Subject> {
        let source = transform.source.clone();
        let (source, target) = match &transform.target {
            Target::Within => (source, None),
            Target::Module(target) => (source, Some(target.clone())),
            Target::Passes(pipeline) => {
                let target = self.opt.run(&source, pipeline).map_err(|error| self.blame_input(&source, error))?;
                (self.opt.as_read(source, pipeline, &target)?, Some(Arc::new(target)))
            }
        };
        Ok(Subject::new(source, target, Pairing::Usual))
    }

    /// When `opt` fails, LLVM's complaint about the input says more than `opt`'s, which cannot name the file.
    fn blame_input(&self, source: &Arc<Input>, error: anyhow::Error) -> anyhow::Error {
        self.pool.list(&Subject::new(source.clone(), None, Pairing::Named(Vec::new()))).err().unwrap_or(error)
    }

    fn save(&self, file: &Input, subject: &Subject, outcome: &Outcome, semantics: &Semantics) -> Result<()> {
        match &self.reproducers {
            Some(folder) if outcome.result.verdict == Verdict::Incorrect => {
                reproducer::save(folder, &file.name, subject, outcome, semantics)
            }
            _ => Ok(()),
        }
    }

    fn wants(&self, pair: &Pair) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|name| *name == pair.source || *name == pair.target)
    }

    /// Checks every wanted pair of a subject. The pairs run in parallel, and one pair's semantics in turn.
    pub fn check(&self, subject: &Subject, semantics: &[Semantics], progress: &Progress) -> Result<Outcomes> {
        let mut stored = self.cache.as_ref().map(|cache| cache.read(subject)).unwrap_or_default();
        let pairs = match stored.pairs.take() {
            Some(pairs) => pairs,
            None => {
                let pairs = self.pool.list(subject)?;
                self.cache.iter().for_each(|cache| cache.add_pairs(subject, &pairs));
                pairs
            }
        };
        let wanted: Vec<_> = pairs.into_iter().enumerate().filter(|(_, info)| self.wants(&info.pair)).collect();
        progress.expect(wanted.len());
        let stored = Mutex::new(stored.results);
        let check_pair = |(index, info): (usize, PairInfo)| {
            let mut known = stored.lock().expect("no thread panics with this lock").remove(&index).unwrap_or_default();
            let outcomes = semantics.iter().map(|semantics| self.outcome(subject, index, &info, semantics, &mut known));
            let outcomes = outcomes.collect::<Result<Vec<_>>>();
            progress.advance();
            outcomes
        };
        let rows = wanted.into_par_iter().with_max_len(1).map(check_pair).collect::<Result<Vec<_>>>()?;
        let mut columns = vec![Vec::new(); semantics.len()];
        for row in rows {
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
            pass: None,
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
