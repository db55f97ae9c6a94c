//! `llrefine alive-tv`: alive-tv's flags, output lines and exit codes, for existing scripts.

mod log;
mod options;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command, value_parser};
use llrefine_check::{Pair, Verdict};
use llrefine_report::printable;
use llrefine_semantics::Registry;

use super::alive_tv::log::Log;
use super::alive_tv::options::Options;
use super::options::BlameFlags;
use super::{check, complain, output};
use crate::config::Config;
use crate::engine::{Engine, Pipeline, Progress, Target, Transform};
use crate::worker::{LoadError, PairInfo, Pairing, Subject};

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
            value("src-fn", "PREFIX", "How the names of the source functions start in a single module [default: src]"),
            value("tgt-fn", "PREFIX", "How the names of the target functions start in a single module [default: tgt]"),
            value("passes", "PIPELINE", "What to run on a single module that has no @src and @tgt [default: O2]")
                .value_parser(Pipeline::parse_flag),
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

/// The modules to compare, and the functions that both sides define. alive-tv ignores any other.
fn pairs(options: &Options, engine: &Engine, mut transform: Transform) -> Result<(Subject, Vec<PairInfo>)> {
    if matches!(transform.target, Target::Within) {
        let given = ["src-fn", "tgt-fn"].map(|flag| options.text(flag));
        let [source, target] = [given[0].unwrap_or("src"), given[1].unwrap_or("tgt")].map(str::to_owned);
        let within = |pairing| Subject::new(transform.source.clone(), None, pairing);
        let subject = within(Pairing::Prefixed([source.clone(), target.clone()]));
        let pairs = engine.pairs(&subject)?;
        if !pairs.is_empty() {
            return Ok((subject, pairs));
        }
        if given != [None; 2] {
            // This fails, and names the function that is missing.
            return Ok((subject, engine.pairs(&within(Pairing::Named(vec![Pair { source, target }])))?));
        }
        transform.target = Target::Passes(options.pipeline());
    }
    let Subject { source, target, .. } = engine.subject(&transform)?;
    let subject = Subject::new(source, target, Pairing::Prefixed(Default::default()));
    let pairs = engine.pairs(&subject)?;
    Ok((subject, pairs))
}

fn run(options: &Options, registry: &Registry) -> Result<u8> {
    let semantics = [registry.parse("alive2")?];
    let session = options.flags().start(BlameFlags::default(), &Config::default(), registry, &semantics[0])?;
    let (file, target) = (options.path("file").context("no file was given")?, options.path("target"));
    let destination = options.path("o").filter(|path| path.as_os_str() != "-");
    crate::files::keep_apart(destination.map(AsRef::as_ref), [file].into_iter().chain(target))?;
    let transform = check::transform(&session, file, target.map(AsRef::as_ref), None)?;

    let mut log = Log::default();
    let check = |subject: &Subject| {
        let outcomes = session.threads.install(|| session.engine.check(subject, &semantics, &Progress::hidden()))?;
        anyhow::Ok(outcomes.into_iter().flatten().map(|it| (it.pair.source.clone(), it)).collect::<HashMap<_, _>>())
    };
    match pairs(options, &session.engine, transform) {
        Ok((Subject { source, target, .. }, mut pairs)) => {
            let comparable = pairs.iter().filter(|info| !info.signatures_differ).map(|info| info.pair.clone());
            let subject = Subject::new(source, target, Pairing::Named(comparable.collect()));
            let outcomes = check(&subject)?;
            let wanted = &session.engine.functions;
            pairs.retain(|it| wanted.select(&it.pair.source) || wanted.select(&it.pair.target));
            let mut reversed = HashMap::new();
            if options.on("bidirectional") {
                let holds =
                    |it: &&Pair| outcomes.get(&it.source).is_some_and(|it| it.result.verdict <= Verdict::Bounded);
                reversed = check(&subject.reversed(pairs.iter().map(|it| &it.pair).filter(holds)))?;
            }
            for info in &pairs {
                let Some(outcome) = outcomes.get(&info.pair.source) else {
                    log.mismatch(info);
                    continue;
                };
                log.outcome(outcome, options);
                reversed.get(&info.pair.target).into_iter().for_each(|reversed| log.reversed(&reversed.result));
                if options.on("exit-on-error") && outcome.result.verdict == Verdict::Incorrect {
                    break;
                }
            }
        }
        Err(error) => {
            let Some(LoadError::Unpaired(cause)) = error.downcast_ref() else { return Err(error) };
            log.errors += 1;
            log.line(format_args!("ERROR: {cause}\n"));
        }
    }
    log.summary();
    if let Some(opt) = session.engine.opt.used() {
        let _ = writeln!(std::io::stderr(), "opt: {}", printable(&opt));
    }
    match destination {
        Some(path) => crate::files::write(path, |out| out.write_all(log.text.as_bytes()))?,
        None => output::to_stdout(|out| out.write_all(log.text.as_bytes()))?,
    }
    Ok(if log.errors > 0 { UNTRANSLATABLE } else { 0 })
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
