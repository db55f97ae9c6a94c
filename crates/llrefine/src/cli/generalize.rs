//! `llrefine generalize`: from a fold with literal constants to one with symbolic constants.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use llrefine_check::Verdict;
use llrefine_report::{Palette, explain, printable};
use llrefine_semantics::Registry;
use llrefine_workbench::Modules;
use llrefine_workbench::fold::generalize::generalize;

use super::options::{BlameFlags, CheckFlags, ConfigFlags};
use super::preset::Chooser;
use super::{Exit, check, output};
use crate::engine::{Outcome, Progress};

#[derive(Args)]
pub struct Arguments {
    /// The source module, or one that holds @src and @tgt: .ll, .bc, or - for standard input
    file: PathBuf,
    /// The target module. Functions are paired by name
    #[arg(conflicts_with = "passes")]
    target: Option<PathBuf>,
    /// A preset, axis=variant settings, or both, separated by commas [default: as for check]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
}

/// Says on standard error why a pair has no general form.
fn refuse(outcome: &Outcome, cause: &str, evidence: &str) {
    let _ = write!(std::io::stderr(), "@{}: {}\n{evidence}", printable(outcome.pair.name()), printable(cause));
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { file, target, semantics, config, mut flags } = arguments;
    let config = config.load(&mut registry)?;
    let chooser = Chooser::new(semantics.as_deref(), &config, &registry)?;
    flags.always_check_vacuity = true;
    let session = flags.start(BlameFlags::default(), &config, &registry, &chooser.usual.semantics)?;
    let (engine, transform) =
        (&session.engine, check::transform(&session, &file, target.as_deref(), flags.passes.as_deref())?);
    let semantics =
        chooser.for_transforms(std::slice::from_ref(&transform), &engine.opt).unwrap_or(chooser.usual).semantics;
    let subject = engine.subject(&transform)?;
    let outcomes = session
        .threads
        .install(|| engine.check(&subject, std::slice::from_ref(&semantics), &Progress::hidden()))?
        .concat();
    let (missing, name) = (engine.functions.missing(), &transform.source.name);
    ensure!(missing.is_empty(), "{name}: no pair has a function named @{}", missing.join(" or @"));
    ensure!(!outcomes.is_empty(), "{name}: there is no pair of functions");
    let modules = crate::on_big_stack(|| Modules::read(subject.inputs().map(|input| &input.bytes[..])))??;
    let mut exit = Exit::Success;
    for (index, outcome) in outcomes.iter().enumerate() {
        let (result, deadline) = (&outcome.result, session.deadline_for_search());
        if result.verdict == Verdict::Incorrect {
            refuse(outcome, &format!("incorrect: {}", result.reason), &explain(result, Palette::Plain));
            exit = Exit::Incorrect;
            continue;
        }
        let found = match result.verdict {
            Verdict::Correct if result.vacuous || result.always_poison => {
                Err("the source never has a defined result".to_owned())
            }
            Verdict::Correct => {
                match session.threads.install(|| generalize(&modules, &outcome.pair, engine, &semantics, deadline)) {
                    Ok(found) => found.ok_or_else(|| "correct, but no general form was found".to_owned()),
                    Err(error) => Err(format!("{error:#}")),
                }
            }
            verdict => Err(format!("{verdict}: {}", result.reason)),
        };
        match found {
            Ok(text) if outcomes.len() == 1 => output::to_stdout(|out| out.write_all(text.as_bytes()))?,
            Ok(text) => {
                let numbered = text
                    .replace(" @src(", &format!(" @src{}(", index + 1))
                    .replace(" @tgt(", &format!(" @tgt{}(", index + 1));
                output::to_stdout(|out| writeln!(out, "; From @{}.\n{numbered}", printable(outcome.pair.name())))?;
            }
            Err(cause) => {
                refuse(outcome, &cause, "");
                exit = if exit == Exit::Incorrect { exit } else { Exit::Undecided };
            }
        }
    }
    Ok(exit)
}
