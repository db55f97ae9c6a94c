//! What a run of `check` or `gate` found. The JSON report is these types as they stand.

use std::collections::BTreeMap;
use std::fmt::Write;

use llrefine_check::{FunctionResult, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Advice, Form, FormOutcome, Gap, Palette, explain, forms, printable, shell_command};

/// The version of the JSON format. Adding a field does not change it.
pub const SCHEMA: u32 = 1;

pub(crate) const DIFFERS_FROM_BASELINE: &str = " (not the failure that the baseline has)";

/// A command that makes a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Command {
    Check,
    Gate,
}

/// The versions of llrefine and of the libraries that it ran with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs)]
pub struct Tool {
    pub llrefine: String,
    pub llvm: String,
    pub z3: String,
}

/// The options that bear on verdicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// The semantics, in the form that `--semantics` takes.
    pub spec: String,
    /// Why it is that one.
    #[serde(default)]
    pub spec_reason: String,
    /// The variant of every axis.
    pub semantics: BTreeMap<String, String>,
    /// The wall time for one function pair, in seconds.
    pub timeout: f64,
    /// The deterministic solver budget.
    pub budget: Option<u64>,
    /// The iterations to explore where a loop cannot be proved, if not the default.
    pub unroll: Option<u32>,
    /// The memory for one worker, in megabytes.
    pub memory_limit: u64,
    /// Whether inputs may be undef.
    pub undef_inputs: bool,
    /// Whether inputs may be poison.
    pub poison_inputs: bool,
    /// The shortcuts that were switched off.
    pub disabled: Vec<String>,
    /// The functions that were asked for. None means all.
    pub functions: Vec<String>,
    /// The pipeline given by `--passes`.
    pub passes: Option<String>,
    /// The `opt` that ran, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opt: Option<String>,
    /// What `--opt-arg` gave it.
    #[serde(default)]
    pub opt_arguments: Vec<String>,
    /// The wall time for one run of it, in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opt_timeout: Option<f64>,
    /// Whether every step of a pipeline was checked.
    pub each_pass: bool,
    /// What the gate lets through besides the expected verdict.
    pub allow: Vec<String>,
}

/// A semantics that llrefine has chosen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// In the form that `--semantics` takes.
    pub spec: String,
    /// Why.
    pub reason: String,
}

impl Settings {
    /// The reason for the semantics, as it follows its name. A report of an earlier release has none.
    pub(crate) fn spec_aside(&self) -> String {
        if self.spec_reason.is_empty() { String::new() } else { format!(" ({})", printable(&self.spec_reason)) }
    }

    /// The `opt` that ran, with the arguments that every run of it had.
    pub(crate) fn opt_used(&self) -> Option<String> {
        Some(shell_command([self.opt.as_ref()?].into_iter().chain(&self.opt_arguments)))
    }

    /// The ways in which the inputs were narrowed, one sentence each.
    pub(crate) fn caveats(&self) -> Vec<&'static str> {
        let caveats = [
            (self.undef_inputs, "Undef inputs were not checked."),
            (self.poison_inputs, "Poison inputs were not checked."),
        ];
        caveats.into_iter().filter(|&(checked, _)| !checked).map(|(_, caveat)| caveat).collect()
    }
}

/// One part of a corpus that was split with `--shard`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
    /// A digest of the names and contents of the whole corpus.
    pub corpus: String,
    /// A digest of the llrefine executable.
    pub build: String,
    /// A digest of the name and contents of the `opt` that it was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opt: Option<String>,
    /// The functions that were asked for, and are not in this part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_functions: Vec<String>,
}

/// What a result means for the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// As expected.
    Passed,
    /// Not as expected, but the policy lets it through.
    Allowed,
    /// Not as expected, but in the baseline.
    Known,
    /// A file that holds nothing for llrefine.
    Skipped,
    /// It fails the gate.
    Failed,
}

impl Status {
    /// The word used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Allowed => "allowed",
            Self::Known => "known",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        }
    }
}

/// Two functions as LLVM prints them. A side that lacks the function is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs)]
pub struct Listing {
    pub source: String,
    pub target: String,
}

/// A place in the source code, from the debug information.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// Relative to the current folder, if it is below that.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1. A function has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

/// One pass's change to a function, or to something that it names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PassStep {
    /// Its place among all the changes to the module, counted from 1.
    pub number: usize,
    /// The pass, by the name of its class.
    pub pass: String,
    /// The verdict on this step alone, given that the callees refine theirs.
    pub verdict: Verdict,
    /// Why, in one line.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Wall time.
    pub seconds: f64,
    /// The lines that went and came, marked with `-` and `+`. Only a run that wrote an HTML page has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

/// A function's result, and where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// The verdict and its evidence.
    #[serde(flatten)]
    pub result: FunctionResult,
    /// The file that holds the source. A `.tgt` file that is not its source's first choice of target stands for itself.
    pub file: String,
    /// The file's position in the sorted corpus.
    pub file_index: usize,
    /// The line on which the file defines the source function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The function's name in C++ or Rust.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// If passes were followed, the instruction to blame for a counterexample, or else the function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// If passes were followed, the function's steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<PassStep>,
    /// The pipeline that made the target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<String>,
    /// With `--each-pass`, the first pass that has this verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// The known fault of LLVM's without which each of the function's own steps would be proved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// The semantics that an `EXPECT(spec)` line asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// In a gate, the semantics that the file's syntax or its `opt` called for, if that is not the run's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<Choice>,
    /// The verdict expected of the file.
    pub expected: Verdict,
    /// What the result means for the gate.
    pub status: Status,
    /// The source is `optnone`, so passes leave it alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optnone: bool,
    /// For a failure in a gate, a digest of the two functions and of all that they name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The baseline has another failure in its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub differs_from_baseline: bool,
    /// For a failure in a gate, the shell command that checks it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// Whether it was reused: from the cache, or from a semantics that differs only on axes that it did not consult.
    pub cached: bool,
    /// The two functions. A proof that was expected has them only if the run wrote an HTML page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<Listing>,
    /// What `--suggest` found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
    /// With `--widths` or `--lanes`, the outcome at each type. The result is that of the narrowest with the worst verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forms: Vec<Form>,
    /// With `--bidirectional`, whether the source and the target have changed places.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reversed: bool,
}

/// Such as `@f [instcombine] (nonnull=ub)`.
fn subject(function: &str, passes: Option<&str>, spec: Option<&str>) -> String {
    let mut subject = format!("@{function}");
    subject.extend(passes.map(|passes| format!(" [{passes}]")));
    subject.extend(spec.map(|spec| format!(" ({spec})")));
    subject
}

impl Entry {
    /// Tells it from the file's other entries.
    pub fn subject(&self) -> String {
        let direction = if self.reversed { " (reversed)" } else { "" };
        subject(&self.result.function, self.passes.as_deref(), self.spec.as_deref()) + direction
    }

    /// The subject, after any demangled name.
    pub fn title(&self) -> String {
        self.demangled.as_ref().map_or_else(|| self.subject(), |name| format!("{name} {}", self.subject()))
    }

    /// The file and line to show: those of the source code, or else of the IR.
    pub(crate) fn position(&self) -> (&str, Option<usize>) {
        self.location.as_ref().map_or((&self.file, self.line), |it| (&it.file, Some(it.line)))
    }

    /// The file, and the line and column if they are known.
    pub fn place(&self) -> String {
        let ((file, line), column) = (self.position(), self.location.as_ref().and_then(|it| it.column));
        line.into_iter().chain(column).fold(file.to_owned(), |place, number| format!("{place}:{number}"))
    }

    /// What follows the verdict on its line.
    pub fn detail(&self) -> String {
        let mut detail = String::new();
        if self.result.vacuous {
            detail += " (vacuous)";
        } else if self.result.always_poison {
            detail += " (vacuous as to the result: the source always returns poison)";
        }
        detail.extend(self.pass.as_ref().map(|pass| format!(" after {pass}")));
        if self.expected != Verdict::Correct {
            let _ = match self.status {
                Status::Passed => write!(detail, ", as expected"),
                _ => write!(detail, ", but {} was expected", self.expected),
            };
        }
        if self.differs_from_baseline {
            detail += DIFFERS_FROM_BASELINE;
        }
        if let Some(gap) = self.gap {
            detail.extend([": a known gap in LLVM, ", gap.name()]);
        } else if !self.forms.is_empty() {
            detail.extend([": ", &forms::sentence(&self.forms)]);
            let is_shown = |it: &&Form| it.outcome != FormOutcome::Invalid && it.reason == self.result.reason;
            if let Some(form) = self.forms.iter().find(is_shown).filter(|_| self.result.verdict != Verdict::Correct) {
                let _ = write!(detail, ". At {}: {}", form.name(), form.reason);
            }
        } else if !self.result.reason.is_empty() {
            detail.extend([": ", &self.result.reason]);
        }
        detail
    }

    pub(crate) fn advice_lines(&self) -> Vec<String> {
        self.advice.as_ref().map_or_else(Vec::new, |advice| advice.lines(self.result.verdict))
    }

    /// The lines that follow the headline: the evidence, any advice, and the command that reruns it.
    pub(crate) fn explain(&self, palette: Palette) -> String {
        let mut text = if self.gap.is_some() { String::new() } else { explain(&self.result, palette) };
        text.extend(self.advice_lines().iter().map(|line| format!("  {}\n", printable(line))));
        text.extend(self.rerun.iter().map(|command| format!("  rerun: {}\n", printable(command))));
        text
    }

    /// The subject, verdict and reason on one line.
    pub fn headline(&self) -> String {
        format!("{}: {}{}", self.title(), self.result.verdict, self.detail())
    }
}

/// A failure, as a baseline records it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    /// The file. In a baseline it is relative to the baseline's folder.
    pub file: String,
    /// The function. A file that is broken has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The pipeline that made the target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<String>,
    /// The semantics that an `EXPECT(spec)` line asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The function's verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// What failed: the obligation that a function breaks, or the error of a file or `RUN` line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// A digest of the two functions and of all that they name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl Finding {
    /// Such as `a.ll: @f was incorrect`.
    pub fn headline(&self) -> String {
        let subject = self.function.as_ref().map(|name| subject(name, self.passes.as_deref(), self.spec.as_deref()));
        let verdict = self.verdict.map_or("unusable", Verdict::name);
        let subject = subject.or_else(|| Some(format!("[{}]", self.passes.as_ref()?)));
        format!("{}: {} was {verdict}", self.file, subject.as_deref().unwrap_or("the file"))
    }
}
