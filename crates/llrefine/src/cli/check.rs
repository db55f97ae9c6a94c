//! `llrefine check`: one before/after pair.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use llrefine_check::Verdict;
use llrefine_report::{Command, Format};
use llrefine_semantics::Registry;

use super::Exit;
use super::collect::{Collector, entries};
use super::options::{self, BlameFlags, CheckFlags, ConfigFlags};
use super::output::OutputFlags;
use crate::corpus::Expectation;
use crate::engine::{Pipeline, Progress, Target, Transform};
use crate::input::Input;

#[derive(Args)]
pub struct Arguments {
    /// The source module, or one that holds @src and @tgt: .ll, .bc, or - for standard input
    file: PathBuf,
    /// The target module. Functions are paired by name
    #[arg(conflicts_with = "passes")]
    target: Option<PathBuf>,
    /// A preset, axis=variant settings, or both, separated by commas [default: llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    #[command(flatten)]
    blame: BlameFlags,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// Reads the one or two files of a transform.
pub fn transform(file: &Path, target: Option<&Path>, passes: Option<&str>) -> Result<Transform> {
    ensure!(file != Path::new("-") || target != Some(file), "standard input can hold only one of the two modules");
    let source = Arc::new(Input::open(file)?);
    let target = match (target, passes) {
        (Some(path), _) => Target::Module(Arc::new(Input::open(path)?)),
        (None, Some(passes)) => Target::Passes(Pipeline::new(passes)),
        (None, None) => Target::Within,
    };
    Ok(Transform { source, target })
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { file, target, semantics, blame, config, flags, output } = arguments;
    ensure!(!blame.each_pass || flags.passes.is_some(), "--each-pass needs --passes PIPELINE");
    let config = config.load(&mut registry)?;
    let semantics = options::semantics(semantics.as_deref(), &config, &registry)?;
    output.prepare(&Format::ALL)?;
    let unit = if blame.each_pass { "steps" } else { "functions" };
    let session = flags.start(blame, &config, &registry, &semantics)?;
    let transform = transform(&file, target.as_deref(), flags.passes.as_deref())?;

    let run = || session.engine.run(&transform, std::slice::from_ref(&semantics), &Progress::new(unit));
    let outcomes = session.threads.install(run)?.remove(0);
    for name in &session.engine.functions {
        let found = outcomes.iter().any(|outcome| [&outcome.pair.source, &outcome.pair.target].contains(&name));
        ensure!(found, "{}: no pair has a function named @{name}", transform.source.name);
    }
    let mut collector = Collector::new(Command::Check, session.tool, session.settings, &output);
    let expected = Expectation { spec: None, semantics, verdict: Verdict::Correct };
    entries(&transform, 0, &expected, outcomes).into_iter().try_for_each(|entry| collector.add(entry))?;
    collector.finish(&output)
}
