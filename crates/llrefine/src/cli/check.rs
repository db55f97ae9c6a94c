//! `llrefine check`: one before/after pair.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use llrefine_check::Verdict;
use llrefine_report::{Advice, Command, Entry, Format};
use llrefine_semantics::{Registry, Semantics};
use llrefine_workbench::suggest::{Modules, Question, advise};

use super::Exit;
use super::collect::{Collector, entries, entry};
use super::options::{BlameFlags, CheckFlags, ConfigFlags, Session};
use super::output::OutputFlags;
use super::preset::Chooser;
use crate::corpus::{self, Expectation};
use crate::engine::{Outcome, Pipeline, Progress, Target, Transform};
use crate::worker::Subject;

/// The time for one function's suggestions, as a multiple of the time for its check.
const TIMEOUTS_FOR_ADVICE: u32 = 6;

#[derive(Args)]
pub struct Arguments {
    /// The source module, or one that holds @src and @tgt: .ll, .bc, or - for standard input. Or a C or C++ file
    file: PathBuf,
    /// The target module. Functions are paired by name
    #[arg(conflicts_with = "passes")]
    target: Option<PathBuf>,
    /// A preset, axis=variant settings, or both, separated by commas [default: that of the LLVM which opt or the syntax shows, or else llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    /// Find repairs for an incorrect function, and more flags and attributes for a correct one
    #[arg(long, conflicts_with = "each_pass")]
    suggest: bool,
    #[command(flatten)]
    blame: BlameFlags,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// Reads the one or two files of a transform. A source file is compiled.
pub fn transform(session: &Session, file: &Path, target: Option<&Path>, passes: Option<&str>) -> Result<Transform> {
    ensure!(file != Path::new("-") || target != Some(file), "standard input can hold only one of the two modules");
    let (unit, source) = corpus::open(file, &session.clang, &session.engine)?;
    let target = match (target, passes, unit) {
        (Some(path), ..) => Target::Module(Arc::new(corpus::open(path, &session.clang, &session.engine)?.1)),
        (None, Some(passes), _) => Target::Passes(Pipeline::new(passes)),
        (None, None, Some(pipeline)) => Target::Passes(pipeline),
        (None, None, None) => Target::Within,
    };
    Ok(Transform { source: Arc::new(source), target })
}

/// What `--suggest` has to say of each outcome.
fn advice(
    session: &Session,
    registry: &Registry,
    semantics: &Semantics,
    subject: &Subject,
    outcomes: &[Outcome],
) -> Result<Vec<Option<Advice>>> {
    let modules = &crate::on_big_stack(|| Modules::read(subject.inputs().map(|input| &input.bytes[..])))??;
    let progress = Progress::new("functions");
    progress.expect(outcomes.len());
    let advise = |Outcome { pair, result, .. }: &Outcome| {
        let deadline = Instant::now() + Duration::from_secs_f64(session.settings.timeout) * TIMEOUTS_FOR_ADVICE;
        let question = Question { checker: &session.engine, modules, pair, semantics, registry, deadline };
        session.threads.install(|| advise(&question, result)).inspect(|_| progress.advance())
    };
    outcomes.iter().map(advise).collect()
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { file, target, semantics, suggest, blame, config, mut flags, output } = arguments;
    let config = config.load(&mut registry)?;
    let chooser = Chooser::new(semantics.as_deref(), &config, &registry)?;
    flags.always_check_vacuity = suggest;
    let mut session = flags.start(blame, &config, &registry, &chooser.usual.semantics)?;
    session.engine.wants_diffs = output.wants_html();
    let inputs = [Some(&file), target.as_ref(), config.path.as_ref(), Some(&session.engine.opt.program)];
    output.prepare(&Format::ALL, inputs.into_iter().flatten())?;
    let transform = transform(&session, &file, target.as_deref(), flags.passes.as_deref())?;
    let chosen = chooser.for_transforms(std::slice::from_ref(&transform), &session.engine.opt).unwrap_or(chooser.usual);
    session.adopt(&chosen);
    let semantics = chosen.semantics;
    let follows_passes = session.engine.follows_passes(&transform);
    ensure!(follows_passes || !session.engine.each_pass, "--each-pass needs --passes PIPELINE");
    ensure!(!follows_passes || !suggest, "--suggest needs one pair, so give --passes too");

    let expected = Expectation { spec: None, semantics: semantics.clone(), verdict: Verdict::Correct };
    let is_streamed = follows_passes && output.prints_text();
    let settled = |outcome: &Outcome| {
        if is_streamed {
            let entry = entry(&transform, &expected, outcome.clone());
            // The totals meet the same error, and report it.
            let _ = output.print(|_, palette, out| entry.write_text(Command::Check, palette, out));
        }
    };
    let progress = Progress::new(if follows_passes { "steps" } else { "functions" });
    let run = || session.engine.run_and_tell(&transform, std::slice::from_ref(&semantics), &progress, &settled);
    let (subject, mut outcomes) = session.threads.install(run)?;
    drop(progress);
    let (outcomes, missing) = (outcomes.remove(0), session.engine.functions.missing());
    ensure!(missing.is_empty(), "{}: no pair has a function named @{}", transform.source.name, missing.join(" or @"));
    let advice = suggest.then(|| advice(&session, &registry, &semantics, &subject, &outcomes)).transpose()?;
    let mut advice = advice.into_iter().flatten();
    let mut collector = Collector::new(Command::Check, session.tool.clone(), session.settings_used(), &output);
    collector.is_streamed = is_streamed;
    for entry in entries(&transform, 0, &expected, outcomes) {
        collector.add(Entry { advice: advice.next().flatten(), ..entry })?;
    }
    collector.finish(&output)
}
