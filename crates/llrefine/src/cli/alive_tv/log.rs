//! The lines that alive-tv prints.

use std::fmt::Write;

use llrefine_check::{FunctionResult, Obligation, Resource, Verdict};
use llrefine_report::{Palette, explain, printable};

use super::options::Options;
use crate::engine::Outcome;
use crate::worker::PairInfo;

/// alive-tv's words for a verdict that is not a proof.
fn error_line(result: &FunctionResult) -> String {
    let reason = printable(&result.reason);
    let words = match result.counterexample.as_ref().map(|found| found.obligation) {
        Some(Obligation::UndefinedBehavior | Obligation::Events) => "Source is more defined than target",
        Some(Obligation::Outcome) => "Source and target don't have the same return domain",
        Some(Obligation::Poison) => "Target is more poisonous than source",
        Some(Obligation::Undef) => "Target's return value is more undefined",
        Some(Obligation::Value) => "Value mismatch",
        Some(Obligation::Memory) => "Mismatch in memory",
        Some(_) => "Function attributes not refined",
        None if result.verdict == Verdict::Unsupported => return format!("ERROR: Unsupported: {reason}"),
        None if result.exhausted == Some(Resource::Time) => "Timeout",
        None if result.exhausted == Some(Resource::Memory) => "Out of memory; skipping function.",
        None => &reason,
    };
    format!("ERROR: {words}")
}

#[derive(Default)]
pub struct Log {
    pub text: String,
    correct: usize,
    incorrect: usize,
    unproved: usize,
    pub errors: usize,
}

impl Log {
    pub fn line(&mut self, text: impl std::fmt::Display) {
        writeln!(self.text, "{text}").expect("writing to a string cannot fail");
    }

    pub fn outcome(&mut self, Outcome { pair, listing, result, .. }: &Outcome, options: &Options) {
        self.line("\n----------------------------------------");
        if !options.on("quiet") {
            self.line(format_args!("{}\n=>\n{}", listing.source, listing.target));
        }
        match result.verdict {
            Verdict::Correct if result.vacuous && options.on("fail-src-ub") => {
                self.unproved += 1;
                self.line("ERROR: Source function is always UB\n");
            }
            Verdict::Correct | Verdict::Bounded => {
                self.correct += 1;
                self.warnings(result);
                let renamed = listing.target.replacen(&format!("@{}(", pair.target), &format!("@{}(", pair.source), 1);
                let equal = renamed == listing.source && !options.on("always-verify");
                let aside = if equal { " (syntactically equal)" } else { "" };
                self.line(format_args!("Transformation seems to be correct!{aside}\n"));
            }
            Verdict::Incorrect => {
                self.incorrect += 1;
                self.line("Transformation doesn't verify!\n");
                self.failure(result);
            }
            Verdict::Unknown => {
                self.unproved += 1;
                self.failure(result);
            }
            Verdict::Unsupported => {
                self.errors += 1;
                self.line(error_line(result));
                self.line(format_args!("ERROR: Could not translate '{}' to Alive IR\n", printable(&result.function)));
            }
        }
    }

    pub fn mismatch(&mut self, PairInfo { listing, .. }: &PairInfo) {
        self.errors += 1;
        let [source, target] = [&listing.source, &listing.target].map(|text| text.lines().next().unwrap_or_default());
        self.line("\n----------------------------------------");
        self.line(format_args!("ERROR: program doesn't type check: the signatures differ\n{source}\n{target}\n"));
    }

    fn warnings(&mut self, result: &FunctionResult) {
        if result.vacuous {
            self.line("WARNING: Source function is always UB.");
        }
        if result.always_poison {
            self.line("WARNING: Source function always returns poison.");
        }
        if result.verdict == Verdict::Bounded {
            self.line(format_args!("WARNING: This result is only bounded, not a proof: {}", printable(&result.reason)));
        }
    }

    fn failure(&mut self, result: &FunctionResult) {
        self.line(format_args!("{}\n", error_line(result)));
        if result.counterexample.is_some() {
            self.line(format_args!("Example:{}", explain(result, Palette::Plain)));
        }
    }

    pub fn reversed(&mut self, result: &FunctionResult) {
        match result.verdict {
            Verdict::Correct | Verdict::Bounded => {
                self.warnings(result);
                self.line("Reverse transformation seems to be correct!\n\nThese functions seem to be equivalent!\n");
            }
            Verdict::Incorrect => {
                self.line("Reverse transformation doesn't verify!\n");
                self.failure(result);
            }
            Verdict::Unknown | Verdict::Unsupported => {
                self.line("Failed to verify the reverse transformation\n");
                self.failure(result);
            }
        }
    }

    pub fn summary(&mut self) {
        let Self { correct, incorrect, unproved, errors, .. } = *self;
        self.line(format_args!(
            "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
             {unproved} failed-to-prove transformations\n  {errors} Alive2 errors"
        ));
    }
}
