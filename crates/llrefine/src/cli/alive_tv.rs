//! `llrefine alive-tv`: alive-tv's flags, output lines and exit codes, for existing scripts.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use llrefine_check::{FunctionResult, Obligation, Pair, Verdict};
use llrefine_report::{Palette, explain, printable};
use llrefine_semantics::Registry;

use super::options::{BlameFlags, CheckFlags};
use super::{check, complain, output};
use crate::config::Config;
use crate::corpus::holds_src_and_tgt;
use crate::engine::{Outcome, Pipeline, Progress, Target};
use crate::worker::{LoadError, Pairing, Subject};

const UNTRANSLATABLE: u8 = 1;
const BROKEN_INPUT: u8 = 255;

fn command() -> Command {
    let value = |name: &'static str, unit: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(unit).help(help)
    };
    let number = |name, unit, help| value(name, unit, help).value_parser(value_parser!(u32));
    let switch = |name, help| {
        let optional = value(name, "BOOL", help).num_args(0..=1).require_equals(true).default_missing_value("true");
        optional.value_parser(BoolishValueParser::new()).hide_possible_values(true)
    };
    Command::new("alive-tv")
        .about("llrefine with alive-tv's flags and output. A flag takes one dash or two.")
        .version(concat!("(llrefine ", env!("CARGO_PKG_VERSION"), ")"))
        .args_override_self(true)
        .args([
            Arg::new("file").required(true).value_parser(value_parser!(PathBuf)).help("The source module"),
            Arg::new("target").value_parser(value_parser!(PathBuf)).help("The target module"),
            switch("disable-undef-input", "Assume that no input is undef"),
            switch("disable-poison-input", "Assume that no input is poison"),
            number("smt-to", "MS", "Time for one function pair; 0 is no limit [default: 10000]"),
            number("smt-max-mem", "MB", "Memory for one worker"),
            number("src-unroll", "N", "Iterations to explore; both sides take the greater of the two"),
            number("tgt-unroll", "N", "As --src-unroll"),
            value("func", "NAME", "Check only this function (repeatable)").action(ArgAction::Append),
            value("src-fn", "NAME", "The source function in a single module [default: src]"),
            value("tgt-fn", "NAME", "The target function in a single module [default: tgt]"),
            value("passes", "PIPELINE", "What to run on a single module that has no @src and @tgt [default: O2]"),
            switch("bidirectional", "Also check that the source refines the target"),
            switch("fail-src-ub", "Count a source that is always UB as failed to prove"),
            switch("always-verify", "Do not mark a pair as syntactically equal; llrefine checks every pair anyway"),
            switch("exit-on-error", "Stop reporting after the first incorrect function"),
            switch("quiet", "Do not print the functions"),
            value("o", "FILE", "Write the output here").value_parser(value_parser!(PathBuf)),
        ])
}

/// Gives every flag two dashes.
fn double_dashes(arguments: &[OsString]) -> Vec<OsString> {
    let flags = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
    let double = |(index, argument): (usize, &OsString)| match argument.as_encoded_bytes() {
        [b'-', second, ..] if *second != b'-' && index < flags && argument != "-h" => {
            OsString::from_iter(["-".as_ref(), argument.as_os_str()])
        }
        _ => argument.clone(),
    };
    arguments.iter().enumerate().map(double).collect()
}

pub fn main(registry: &Registry, arguments: &[OsString]) -> ExitCode {
    let options = match command().no_binary_name(true).try_get_matches_from(double_dashes(arguments)) {
        Ok(options) => Options(options),
        Err(error) => {
            let _ = error.print();
            return u8::from(error.use_stderr()).into();
        }
    };
    run(&options, registry).map_or_else(
        |error| {
            complain(&error);
            BROKEN_INPUT.into()
        },
        ExitCode::from,
    )
}

struct Options(ArgMatches);

impl Options {
    fn on(&self, switch: &str) -> bool {
        self.0.get_one(switch) == Some(&true)
    }

    fn number(&self, name: &str) -> Option<u32> {
        self.0.get_one(name).copied()
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get_one(name).map(String::as_str)
    }

    fn path(&self, name: &str) -> Option<&PathBuf> {
        self.0.get_one(name)
    }

    fn flags(&self) -> CheckFlags {
        CheckFlags {
            function: self.0.get_many("func").into_iter().flatten().cloned().collect(),
            timeout: self.number("smt-to").map(|ms| f64::from(if ms == 0 { u32::MAX } else { ms }) / 1000.0),
            unroll: self.number("src-unroll").max(self.number("tgt-unroll")).filter(|&bound| bound > 0),
            memory_limit: self.number("smt-max-mem").filter(|&limit| limit > 0).map(Into::into),
            no_undef_inputs: self.on("disable-undef-input"),
            no_poison_inputs: self.on("disable-poison-input"),
            always_check_vacuity: self.on("fail-src-ub"),
            ..CheckFlags::default()
        }
    }

    fn named_pair(&self) -> Option<Pair> {
        let (source, target) = (self.text("src-fn"), self.text("tgt-fn"));
        source.or(target)?;
        Some(Pair { source: source.unwrap_or("src").to_owned(), target: target.unwrap_or("tgt").to_owned() })
    }
}

fn run(options: &Options, registry: &Registry) -> Result<u8> {
    let semantics = [registry.parse("alive2")?];
    let session = options.flags().start(BlameFlags::default(), &Config::default(), registry, &semantics[0])?;
    let file = options.path("file").context("no file was given")?;
    let mut transform = check::transform(file, options.path("target").map(AsRef::as_ref), None)?;
    let single = matches!(transform.target, Target::Within);
    let named = options.named_pair().filter(|_| single);
    let check = |subject: &Subject| {
        let outcomes = session.threads.install(|| session.engine.check(subject, &semantics, &Progress::hidden()));
        outcomes.map(|mut outcomes| outcomes.remove(0))
    };
    let holds_a_pair = || match transform.source.is_bitcode() {
        true => session.engine.pool.list(&Subject::new(transform.source.clone(), None, Pairing::Usual)).is_ok(),
        false => holds_src_and_tgt(&transform.source),
    };
    if single && named.is_none() && !holds_a_pair() {
        transform.target = Target::Passes(Pipeline::new(options.text("passes").unwrap_or("default<O2>")));
        if let Some(level @ ("O0" | "O1" | "O2" | "O3" | "Os" | "Oz")) = options.text("passes") {
            transform.target = Target::Passes(Pipeline::new(&format!("default<{level}>")));
        }
    }
    let subject = match named {
        Some(pair) => Subject::new(transform.source, None, Pairing::Named(vec![pair])),
        None => session.engine.subject(&transform)?,
    };

    let mut log = Log::default();
    let outcomes = check(&subject).or_else(|error| match error.downcast_ref() {
        Some(LoadError::Unpaired(cause)) => {
            log.errors += 1;
            log.line(format_args!("ERROR: {cause}\n"));
            Ok(Vec::new())
        }
        _ => Err(error),
    })?;
    let reversed = if options.on("bidirectional") { check(&reverse(&subject, &outcomes))? } else { Vec::new() };
    for outcome in &outcomes {
        log.outcome(outcome, options);
        if let Some(reversed) = reversed.iter().find(|reversed| reversed.pair.target == outcome.pair.source) {
            log.reversed(&reversed.result);
        }
        if options.on("exit-on-error") && outcome.result.verdict == Verdict::Incorrect {
            break;
        }
    }
    log.summary();
    match options.path("o").filter(|path| path.as_os_str() != "-") {
        Some(path) => crate::files::write(path, |out| out.write_all(log.text.as_bytes()))?,
        None => output::to_stdout(|out| out.write_all(log.text.as_bytes()))?,
    }
    Ok(if log.errors > 0 { UNTRANSLATABLE } else { 0 })
}

/// The pairs that hold and have two bodies, the other way round.
fn reverse(subject: &Subject, outcomes: &[Outcome]) -> Subject {
    let reversible = |it: &&Outcome| {
        it.result.verdict <= Verdict::Bounded
            && [&it.listing.source, &it.listing.target].iter().all(|side| side.starts_with("define"))
    };
    let pairs = outcomes
        .iter()
        .filter(reversible)
        .map(|it| Pair { source: it.pair.target.clone(), target: it.pair.source.clone() });
    let source = subject.target.clone().unwrap_or_else(|| subject.source.clone());
    Subject::new(source, subject.target.as_ref().map(|_| subject.source.clone()), Pairing::Named(pairs.collect()))
}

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
        None if reason.to_lowercase().starts_with("time") => "Timeout",
        None if reason.starts_with("out of memory") => "Out of memory; skipping function.",
        None => &reason,
    };
    format!("ERROR: {words}")
}

#[derive(Default)]
struct Log {
    text: String,
    correct: usize,
    incorrect: usize,
    unproved: usize,
    errors: usize,
}

impl Log {
    fn line(&mut self, text: impl std::fmt::Display) {
        writeln!(self.text, "{text}").expect("writing to a string cannot fail");
    }

    fn outcome(&mut self, Outcome { pair, listing, result, .. }: &Outcome, options: &Options) {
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

    fn warnings(&mut self, result: &FunctionResult) {
        if result.vacuous {
            self.line("WARNING: Source function is always UB.");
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

    fn reversed(&mut self, result: &FunctionResult) {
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

    fn summary(&mut self) {
        let Self { correct, incorrect, unproved, errors, .. } = *self;
        self.line(format_args!(
            "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
             {unproved} failed-to-prove transformations\n  {errors} Alive2 errors"
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flags_are_refused_or_give_usable_limits() {
        crate::fuzz::texts_of(
            " -smt-to` --smt-max-mem` -quiet` -func` -src-unroll` --` -`=0`=4294967295` -1` 7` b.ll",
            |text| {
                let arguments: Vec<_> = format!("a.ll{text}").split(' ').map(OsString::from).collect();
                if let Ok(options) = command().no_binary_name(true).try_get_matches_from(double_dashes(&arguments)) {
                    let flags = Options(options).flags();
                    assert!(flags.timeout.is_none_or(|seconds| super::super::options::duration("", seconds).is_ok()));
                    assert!(flags.memory_limit != Some(0) && flags.unroll != Some(0));
                }
            },
        );
    }
}
