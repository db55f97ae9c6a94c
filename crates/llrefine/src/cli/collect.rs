//! Turns outcomes into a report: judges each against what was expected, the policy and the baseline.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use llrefine_check::Verdict;
use llrefine_report::{Command, Entry, Location, Report, SCHEMA, Settings, Status, Tool, Unusable, spellings};
use path_clean::PathClean;

use super::Exit;
use super::output::OutputFlags;
use crate::baseline::Baseline;
use crate::config::{Allowance, Config};
use crate::corpus::Expectation;
use crate::engine::{Outcome, Transform};
use crate::project;

#[derive(Args)]
pub struct BaselineFlags {
    /// Known failures, which do not fail the gate
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record this run's failures in the baseline, and drop those that are fixed
    #[arg(long)]
    pub update_baseline: bool,
}

impl BaselineFlags {
    pub fn open(&self, config: &Config) -> Result<Option<Baseline>> {
        match self.baseline.as_ref().or(config.gate.baseline.as_ref()) {
            Some(path) => Baseline::open(path, self.update_baseline).map(Some),
            None if self.update_baseline => bail!("--update-baseline needs --baseline FILE"),
            None => Ok(None),
        }
    }
}

/// The entry of an outcome, without its place in the IR.
pub fn entry(transform: &Transform, expected: &Expectation, outcome: Outcome) -> Entry {
    let Outcome { pair, listing, result, optnone, pass, gap, location, steps, reused } = outcome;
    let from_here = |location: Location| {
        let (here, file) = (std::env::current_dir().unwrap_or_default(), Path::new(&location.file).clean());
        Location { file: file.strip_prefix(here).unwrap_or(&file).display().to_string(), ..location }
    };
    Entry {
        status: if result.verdict > expected.verdict { Status::Failed } else { Status::Passed },
        result,
        file: transform.source.name.clone(),
        file_index: 0,
        line: None,
        demangled: spellings(pair.name()).into_iter().next(),
        location: location.map(from_here),
        steps,
        passes: transform.passes(),
        pass,
        gap,
        spec: expected.spec.clone(),
        preset: None,
        expected: expected.verdict,
        optnone,
        digest: None,
        differs_from_baseline: false,
        rerun: None,
        cached: reused,
        listing: Some(listing),
        advice: None,
        forms: Vec::new(),
        reversed: false,
    }
}

/// The entries of one transform under one semantics. An expectation is about the worst of their verdicts.
pub fn entries(transform: &Transform, file_index: usize, expected: &Expectation, outcomes: Vec<Outcome>) -> Vec<Entry> {
    let is_compiled = project::is_source(Path::new(&transform.source.name));
    let lines = llrefine_llvm::definition_lines(if is_compiled { &[] } else { &transform.source.bytes });
    let worst = outcomes.iter().map(|outcome| outcome.result.verdict).max();
    let place = |outcome: Outcome| {
        let line = lines.get(&outcome.pair.source).copied();
        let mut entry = Entry { file_index, line, ..entry(transform, expected, outcome) };
        if worst < Some(expected.verdict) && worst == Some(entry.result.verdict) {
            entry.status = Status::Failed;
        }
        entry
    };
    outcomes.into_iter().map(place).collect()
}

/// A report in the making.
pub struct Collector {
    pub report: Report,
    pub baseline: Option<Baseline>,
    /// The text of each entry is on standard output already.
    pub is_streamed: bool,
    every_listing: bool,
}

impl Collector {
    pub fn new(command: Command, tool: Tool, settings: Settings, output: &OutputFlags) -> Self {
        let (results, unusable, fixed, summary) = Default::default();
        let every_listing = output.wants_html() || command == Command::Check && output.wants_markdown();
        let report = Report {
            schema: SCHEMA,
            results,
            unusable,
            fixed,
            summary,
            command,
            tool,
            settings,
            shard: None,
            paste: None,
        };
        Self { report, baseline: None, is_streamed: false, every_listing }
    }

    fn allow(&self, name: &str, status: &mut Status) {
        if *status == Status::Failed && self.report.settings.allow.iter().any(|allowed| allowed == name) {
            *status = Status::Allowed;
        }
    }

    pub fn add(&mut self, mut entry: Entry) -> Result<()> {
        self.allow(entry.result.verdict.name(), &mut entry.status);
        if entry.gap.is_some() {
            self.allow(Allowance::Gap.name(), &mut entry.status);
        }
        self.baseline.iter_mut().for_each(|baseline| baseline.judge(&mut entry));
        if !self.every_listing && entry.status == Status::Passed && entry.result.verdict == Verdict::Correct {
            entry.listing = None;
        }
        if entry.status != Status::Failed {
            entry.rerun = None;
        }
        self.report.summary.add(&entry);
        self.report.results.push(&entry).context("cannot write a temporary file")
    }

    pub fn add_unusable(&mut self, mut file: Unusable) {
        self.allow("unusable", &mut file.status);
        self.baseline.iter_mut().for_each(|baseline| baseline.judge_unusable(&mut file));
        self.report.summary.add_unusable(&file);
        self.report.unusable.push(file);
    }

    /// Updates the baseline, writes the reports and decides the exit code.
    pub fn finish(self, output: &OutputFlags) -> Result<Exit> {
        let Self { mut report, baseline, is_streamed, .. } = self;
        report.unusable.sort();
        // One shard of a small corpus may well be empty.
        if report.summary.total() == 0 && report.summary.failed() == 0 && report.shard.is_none() {
            return Err(nothing_to_check(&report.unusable));
        }
        if let Some(baseline) = baseline {
            report.fixed = baseline.finish(&report.settings.functions)?;
        }
        let printed = output.print(|format, palette, out| match is_streamed {
            true => report.write_totals(palette, out),
            false => report.write(format, palette, out),
        });
        printed.and(output.save(|format, palette, out| report.write(format, palette, out)))?;
        let summary = &report.summary;
        Ok(if summary.failures.contains_key(&Verdict::Incorrect) {
            Exit::Incorrect
        } else if summary.unusable.contains_key(&Status::Failed) {
            Exit::BadInput
        } else if summary.failed() > 0 {
            Exit::Undecided
        } else {
            Exit::Success
        })
    }
}

/// Refuses a `--function` that names nothing, even if the others do.
pub fn ensure_found(missing: &[String], unusable: &[Unusable]) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    let broken: Vec<_> = unusable.iter().filter(|file| file.status != Status::Skipped).cloned().collect();
    Err(with_causes(format!("no function is named @{}", missing.join(" or @")), &broken))
}

pub fn nothing_to_check(unusable: &[Unusable]) -> anyhow::Error {
    with_causes("nothing to check: no file gave a pair of functions".to_owned(), unusable)
}

fn with_causes(mut message: String, unusable: &[Unusable]) -> anyhow::Error {
    for group in Unusable::grouped(unusable) {
        let others = if group.len() > 1 { format!(" and {} more", group.len() - 1) } else { String::new() };
        message += &format!("\n  {}{others}: {}", group[0].place(), group[0].cause);
    }
    anyhow::Error::msg(message)
}
