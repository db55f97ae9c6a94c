//! `llrefine check`: one before/after pair.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use llrefine_check::{Pair, Verdict};
use llrefine_report::{Command, Entry, Format, Paste, shell_command};
use llrefine_semantics::{Registry, Semantics};
use llrefine_workbench::Modules;
use llrefine_workbench::suggest::{Question, advise};

use super::Exit;
use super::collect::{Collector, entries, entry};
use super::forms::{Checked, FormFlags};
use super::options::{BlameFlags, CheckFlags, ConfigFlags, Session};
use super::output::OutputFlags;
use super::preset::Chooser;
use crate::corpus::{self, Expectation};
use crate::engine::{Engine, Outcome, Pipeline, Progress, Target, Transform};
use crate::input::Input;
use crate::worker::Subject;

/// Markdown shows the functions of a longer file, and not the file.
const MOST_PASTED_BYTES: usize = 8192;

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
    /// Also check that the source refines the target
    #[arg(long, conflicts_with = "each_pass")]
    bidirectional: bool,
    #[command(flatten)]
    forms: FormFlags,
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

/// Some results that share their modules.
struct Batch {
    subject: Arc<Subject>,
    /// Each with its names in the subject.
    entries: Vec<(Entry, Pair)>,
}

impl Batch {
    /// Adds what `--suggest` has to say of each result.
    fn advise(&mut self, session: &Session, registry: &Registry, semantics: &Semantics) -> Result<()> {
        let modules = &crate::on_big_stack(|| Modules::read(self.subject.inputs().map(|input| &input.bytes[..])))??;
        let progress = Progress::new("functions");
        progress.expect(self.entries.len());
        for (entry, pair) in &mut self.entries {
            let question = Question {
                checker: &session.engine,
                modules,
                pair,
                semantics,
                registry,
                deadline: session.deadline_for_search(),
            };
            entry.advice = session.threads.install(|| advise(&question, &entry.result))?;
            progress.advance();
        }
        Ok(())
    }
}

/// A transform, and how to check it.
struct Job<'a> {
    engine: &'a Engine,
    transform: &'a Transform,
    expected: &'a Expectation,
    is_bidirectional: bool,
}

impl Job<'_> {
    fn batch(&self, subject: Subject, outcomes: Vec<Outcome>, reversed: bool) -> Batch {
        let pairs: Vec<_> = outcomes.iter().map(|it| it.pair.clone()).collect();
        let entries =
            entries(self.transform, 0, self.expected, outcomes).into_iter().map(|it| Entry { reversed, ..it });
        Batch { subject: Arc::new(subject), entries: entries.zip(pairs).collect() }
    }

    fn as_written(&self, settled: &(dyn Fn(&Outcome) + Sync)) -> Result<Vec<Batch>> {
        let (engine, semantics) = (self.engine, std::slice::from_ref(&self.expected.semantics));
        let progress = Progress::new(if engine.follows_passes(self.transform) { "steps" } else { "functions" });
        let (subject, mut outcomes) = engine.run_and_tell(self.transform, semantics, &progress, settled)?;
        let (outcomes, mut reversed) = (outcomes.remove(0), None);
        if self.is_bidirectional {
            let subject = engine.reversed(&subject)?;
            let outcomes = engine.check(&subject, semantics, &progress)?.remove(0);
            reversed = Some(self.batch(subject, outcomes, true));
        }
        Ok([self.batch(subject, outcomes, false)].into_iter().chain(reversed).collect())
    }

    fn at_each_type(&self, flags: &FormFlags) -> Result<Vec<Batch>> {
        let (all, progress, mut batches) =
            (flags.apply(self.engine, self.transform)?, Progress::new("types"), Vec::new());
        for pair in all.pairs()? {
            for reversed in [false].into_iter().chain(self.is_bidirectional.then_some(true)) {
                let Checked { outcome, forms, typical: (subject, pair) } =
                    all.check(&pair, reversed, &self.expected.semantics, &progress)?;
                let entry = entries(self.transform, 0, self.expected, vec![outcome]).remove(0);
                batches.push(Batch { subject, entries: vec![(Entry { forms, reversed, ..entry }, pair)] });
            }
        }
        Ok(batches)
    }
}

/// The command, and the inputs if they say it all in a page.
fn paste(transform: &Transform) -> Paste {
    let is_short = |it: &Arc<Input>| !it.is_bitcode() && it.bytes.len() <= MOST_PASTED_BYTES;
    let files = transform.inputs().map(|it| (it.name.clone(), it.comments()));
    Paste {
        command: shell_command(["llrefine".into()].into_iter().chain(std::env::args_os().skip(1))),
        files: if transform.pipeline().is_none() && transform.inputs().all(is_short) {
            files.collect()
        } else {
            Vec::new()
        },
    }
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { file, target, semantics, suggest, bidirectional, forms, blame, config, mut flags, output } =
        arguments;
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
    ensure!(!follows_passes || !bidirectional && !forms.are_given(), "that flag needs one pair, so give --passes too");

    let expected = Expectation { spec: None, semantics: semantics.clone(), verdict: Verdict::Correct };
    let is_streamed = follows_passes && output.prints_text();
    let settled = |outcome: &Outcome| {
        if is_streamed {
            let entry = entry(&transform, &expected, outcome.clone());
            // The totals meet the same error, and report it.
            let _ = output.print(|_, palette, out| entry.write_text(Command::Check, palette, out));
        }
    };
    let job =
        Job { engine: &session.engine, transform: &transform, expected: &expected, is_bidirectional: bidirectional };
    let mut batches = session
        .threads
        .install(|| if forms.are_given() { job.at_each_type(&forms) } else { job.as_written(&settled) })?;
    let missing = session.engine.functions.missing();
    ensure!(missing.is_empty(), "{}: no pair has a function named @{}", transform.source.name, missing.join(" or @"));
    if suggest {
        batches.iter_mut().try_for_each(|batch| batch.advise(&session, &registry, &semantics))?;
    }
    let mut collector = Collector::new(Command::Check, session.tool.clone(), session.settings_used(), &output);
    (collector.is_streamed, collector.report.paste) = (is_streamed, Some(paste(&transform)));
    batches.into_iter().flat_map(|it| it.entries).try_for_each(|(entry, _)| collector.add(entry))?;
    collector.finish(&output)
}
