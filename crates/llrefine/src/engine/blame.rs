//! Checks every step of a pipeline, to name the first pass that breaks a function.
//!
//! `opt` runs once and prints the whole module around each pass that changes it.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use anyhow::{Result, ensure};
use llrefine_check::{FunctionResult, Verdict};
use llrefine_report::count;
use llrefine_semantics::Semantics;
use rayon::prelude::*;

use super::symbols::Symbols;
use super::{Engine, Outcome, Outcomes, Pipeline, Progress};
use crate::input::Input;
use crate::worker::{PairInfo, Pairing, Subject};

const DUMP_OPTIONS: [&str; 3] = ["-print-changed", "-print-before-changed", "-print-module-scope"];

/// The module after a pass, as a place in the file of snapshots.
struct Snapshot {
    pass: String,
    offset: u64,
    len: usize,
}

/// The distinct forms that a module takes, starting with the one that `opt` read.
struct History {
    name: String,
    file: File,
    snapshots: Vec<Snapshot>,
    latest: Vec<u8>,
    /// A pass that deletes its loop or function prints nothing. Its work shows in the next dump.
    silent: Vec<String>,
}

/// A warning that a pass printed between two dumps. A label has more spaces after its colon, or none.
fn is_diagnostic(line: &[u8]) -> bool {
    let rest = [&b"warning: "[..], b"remark: ", b"note: "].iter().find_map(|prefix| line.strip_prefix(*prefix));
    rest.is_some_and(|rest| !rest.starts_with(b" "))
}

impl History {
    fn read(name: &str, log: File, output: Input) -> Result<Self> {
        let file = tempfile::tempfile()?;
        let mut history =
            Self { name: name.into(), file, snapshots: Vec::new(), latest: Vec::new(), silent: Vec::new() };
        // The dump being read, and the pass that it follows unless it comes before one.
        let mut dump: Option<(Vec<u8>, Option<String>)> = None;
        for line in BufReader::new(log).split(b'\n') {
            let line = line?;
            let Some(banner) = line.strip_prefix(b"*** IR ") else {
                if let (Some((text, _)), false) = (&mut dump, is_diagnostic(&line)) {
                    text.extend(line.iter().chain(b"\n"));
                }
                continue;
            };
            dump.take().map_or(Ok(()), |(text, pass)| history.add(text, pass))?;
            let banner = String::from_utf8_lossy(banner);
            let pass = |rest: &str| rest.split(" on ").next().map(str::to_owned);
            if let Some(silent) = banner.strip_prefix("Pass ").and_then(|rest| rest.strip_suffix(" invalidated ***")) {
                if !silent.contains("PassManager") && !silent.contains("Adaptor") {
                    history.silent.push(silent.to_owned());
                }
            } else if let Some(rest) = banner.strip_prefix("Deleted After ") {
                history.silent.extend(pass(rest));
            } else if banner.starts_with("Dump ") && !banner.contains(" omitted because no change ") {
                dump = Some((Vec::new(), banner.strip_prefix("Dump After ").and_then(pass)));
            }
        }
        dump.map_or(Ok(()), |(text, pass)| history.add(text, pass))?;
        ensure!(!history.snapshots.is_empty(), "{name}: opt printed no steps, so --each-pass cannot follow it");
        history.add(output.bytes, None)?;
        Ok(history)
    }

    fn add(&mut self, text: Vec<u8>, pass: Option<String>) -> Result<()> {
        let mut silent = std::mem::take(&mut self.silent);
        silent.dedup();
        if !text.is_empty() && text != self.latest {
            let unnamed = || if silent.is_empty() { "the pass manager".to_owned() } else { silent.join(" or ") };
            let offset = self.snapshots.last().map_or(0, |last| last.offset + last.len as u64);
            self.file.write_all(&text)?;
            self.snapshots.push(Snapshot { pass: pass.unwrap_or_else(unnamed), offset, len: text.len() });
            self.latest = text;
        }
        Ok(())
    }

    fn module(&self, index: usize) -> Result<Arc<Input>> {
        let Snapshot { pass, offset, len } = &self.snapshots[index];
        let mut bytes = vec![0; *len];
        self.file.read_exact_at(&mut bytes, *offset)?;
        let name = if index == 0 { self.name.clone() } else { format!("{} after {pass}", self.name) };
        Ok(Arc::new(Input { name, bytes }))
    }

    /// The change that leads to a snapshot.
    fn step(&self, index: usize) -> Result<Subject> {
        Ok(Subject::new(self.module(index - 1)?, Some(self.module(index)?), Pairing::Changed))
    }
}

pub fn each_pass(
    engine: &Engine,
    source: &Arc<Input>,
    pipeline: &Pipeline,
    semantics: &[Semantics],
    progress: &Progress,
) -> Result<(Subject, Outcomes)> {
    let arguments = [&pipeline.arguments[..], &DUMP_OPTIONS.map(String::from)].concat();
    let (output, log) = engine.opt.invoke(source, &arguments).map_err(|error| engine.blame_input(source, error))?;
    let history = History::read(&source.name, log, output)?;
    let (first, last) = (history.module(0)?, history.module(history.snapshots.len() - 1)?);
    let mut functions = engine.pool.list(&Subject::new(first.clone(), Some(first.clone()), Pairing::Usual))?;
    let whole = Subject::new(first, Some(last), Pairing::Named(Vec::new()));
    let names = with_callees(engine, &whole)?;
    functions.retain(|info| engine.selects(&names, &info.pair));

    progress.expect(history.snapshots.len() - 1);
    let check_step = |index| {
        let outcomes = engine.check_named(&history.step(index)?, &names, semantics, &Progress::hidden());
        progress.advance();
        outcomes
    };
    let steps: Vec<_> =
        (1..history.snapshots.len()).into_par_iter().with_max_len(1).map(check_step).collect::<Result<_>>()?;

    let conclude = |(column, semantics): (usize, &Semantics)| {
        let mut chains: Vec<_> = functions.iter().map(|info| (info.clone(), Vec::new())).collect();
        let mut positions: HashMap<_, _> = functions.iter().map(|info| &info.pair.source).zip(0..).collect();
        for (index, outcome) in
            (1..).zip(&steps).flat_map(|(index, step)| step[column].iter().map(move |it| (index, it)))
        {
            let position = *positions.entry(&outcome.pair.source).or_insert(chains.len());
            if position == chains.len() {
                let Outcome { pair, listing, optnone, .. } = outcome.clone();
                chains.push((PairInfo { pair, listing, optnone, signatures_differ: false }, Vec::new()));
            }
            chains[position].1.push((index, outcome));
        }
        let conclude = |(info, chain): (PairInfo, Vec<(usize, &Outcome)>)| {
            // Of equal verdicts `max_by_key` takes the last, which in reverse is the earliest step.
            match chain.iter().rev().max_by_key(|(_, outcome)| outcome.result.verdict) {
                Some(&(index, worst)) if worst.result.verdict != Verdict::Correct => {
                    let outcome = Outcome { pass: Some(history.snapshots[index].pass.clone()), ..worst.clone() };
                    engine.save(source, &history.step(index)?, &outcome, semantics)?;
                    Ok(outcome)
                }
                _ => Ok(proof(info, chain.iter().map(|&(_, outcome)| outcome).collect())),
            }
        };
        chains.into_iter().map(conclude).collect()
    };
    Ok((whole, semantics.iter().enumerate().map(conclude).collect::<Result<_>>()?))
}

/// The functions that were asked for, and all that they lead to. A step that changes only a callee is not one of its
/// caller's steps, so no proof would say that it relies on the callee.
fn with_callees(engine: &Engine, whole: &Subject) -> Result<BTreeSet<String>> {
    let mut names: BTreeSet<_> = engine.functions.iter().cloned().collect();
    if !names.is_empty() {
        engine.pool.list(whole)?;
        for module in whole.inputs() {
            let mut symbols = Symbols::of(module)?;
            names.extend(engine.functions.iter().flat_map(|function| symbols.reachable(function)));
        }
    }
    Ok(names)
}

/// Joins the proofs of a function's steps. Refinement is transitive, and the whole rests on whatever a step rests on.
fn proof(PairInfo { pair, mut listing, optnone, .. }: PairInfo, steps: Vec<&Outcome>) -> Outcome {
    let reason = match steps.len() {
        0 => "no pass changes it".to_owned(),
        number => format!("proved in {}", count(number, "step")),
    };
    let mut result = FunctionResult::new(pair.name(), Verdict::Correct, reason);
    result.unchanged = steps.iter().all(|step| step.result.unchanged);
    result.always_poison = steps.first().is_some_and(|step| step.result.always_poison);
    for step in &steps {
        result.seconds += step.result.seconds;
        result.vacuous |= step.result.vacuous;
        result.assumptions.extend(step.result.assumptions.iter().cloned());
        result.relies_on.extend(step.result.relies_on.iter().cloned());
        result.semantics.extend(step.result.semantics.clone());
        step.result.stats.iter().for_each(|(name, count)| *result.stats.entry(name.clone()).or_default() += count);
        listing.target.clone_from(&step.listing.target);
    }
    for list in [&mut result.assumptions, &mut result.relies_on] {
        list.sort();
        list.dedup();
    }
    Outcome {
        pair,
        listing,
        result,
        optnone,
        pass: None,
        reused: !steps.is_empty() && steps.iter().all(|step| step.reused),
    }
}
