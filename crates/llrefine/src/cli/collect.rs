//! Turns outcomes into a report: judges each against what was expected, the policy and the baseline.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use llrefine_check::Verdict;
use llrefine_report::{Command, Entry, Report, SCHEMA, Settings, Status, Tool, Unusable};

use super::Exit;
use super::output::OutputFlags;
use crate::baseline::Baseline;
use crate::config::Config;
use crate::corpus::Expectation;
use crate::engine::{Outcome, Transform};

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

/// The entries of one transform under one semantics. An expectation is about the worst of their verdicts.
pub fn entries(transform: &Transform, file_index: usize, expected: &Expectation, outcomes: Vec<Outcome>) -> Vec<Entry> {
    let lines = llrefine_llvm::definition_lines(&transform.source.bytes);
    let worst = outcomes.iter().map(|outcome| outcome.result.verdict).max();
    let entry = |Outcome { pair, listing, result, pass, reused }| {
        let falls_short = worst < Some(expected.verdict) && worst == Some(result.verdict);
        Entry {
            status: if result.verdict > expected.verdict || falls_short { Status::Failed } else { Status::Passed },
            result,
            file: transform.source.name.clone(),
            file_index,
            line: lines.get(&pair.source).copied(),
            passes: transform.passes(),
            pass,
            spec: expected.spec.clone(),
            expected: expected.verdict,
            cached: reused,
            listing: Some(listing),
            advice: None,
        }
    };
    outcomes.into_iter().map(entry).collect()
}

/// A report in the making.
pub struct Collector {
    pub report: Report,
    pub baseline: Option<Baseline>,
    every_listing: bool,
}

impl Collector {
    pub fn new(command: Command, tool: Tool, settings: Settings, output: &OutputFlags) -> Self {
        let (results, unusable, fixed, summary) = Default::default();
        let report = Report { schema: SCHEMA, results, unusable, fixed, summary, command, tool, settings, shard: None };
        Self { report, baseline: None, every_listing: output.wants_html() }
    }

    fn allow(&self, name: &str, status: &mut Status) {
        if *status == Status::Failed && self.report.settings.allow.iter().any(|allowed| allowed == name) {
            *status = Status::Allowed;
        }
    }

    pub fn add(&mut self, mut entry: Entry) -> Result<()> {
        self.allow(entry.result.verdict.name(), &mut entry.status);
        self.baseline.iter_mut().for_each(|baseline| baseline.judge(&mut entry));
        if !self.every_listing && entry.status == Status::Passed && entry.result.verdict == Verdict::Correct {
            entry.listing = None;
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
        let Self { mut report, baseline, .. } = self;
        report.unusable.sort();
        // One shard of a small corpus may well be empty.
        if report.summary.total() == 0 && report.summary.failed() == 0 && report.shard.is_none() {
            return Err(nothing_to_check(&report.unusable, &report.settings));
        }
        if let Some(baseline) = baseline {
            report.fixed = baseline.finish(&report.settings.functions)?;
        }
        output.write(|format, palette, out| report.write(format, palette, out))?;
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

pub fn nothing_to_check(unusable: &[Unusable], settings: &Settings) -> anyhow::Error {
    let mut message = match &settings.functions[..] {
        [] => "nothing to check: no file gave a pair of functions".to_owned(),
        names => format!("nothing to check: no function is named @{}", names.join(" or @")),
    };
    message.extend(unusable.iter().map(|file| format!("\n  {}: {}", file.file, file.cause)));
    anyhow::Error::msg(message)
}
